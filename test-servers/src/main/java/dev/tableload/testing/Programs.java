package dev.tableload.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Runs installed programs. */
public final class Programs {
    private Programs() {}

    public static boolean isRoot() {
        return System.getProperty("user.name").equals("root");
    }

    /** On the PATH, or in one of these folders. */
    public static Optional<Path> find(String program, String... folders) {
        return Stream.concat(
                        Arrays.stream(folders),
                        Arrays.stream(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1)))
                .map(folder -> Path.of(folder, program))
                .filter(Files::isExecutable)
                .findFirst();
    }

    /** Gives the program's output, or throws if it fails. */
    public static String run(Path folder, List<String> command) {
        try {
            Path log = Files.createTempFile("program", ".log");
            int exit = new ProcessBuilder(command)
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start()
                    .waitFor();
            String output = new String(Files.readAllBytes(log), UTF_8);
            Files.delete(log);
            if (exit != 0) {
                throw new IllegalStateException(command + " failed: " + output);
            }
            return output;
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Starts a server in its folder, where its log goes too. */
    static Process start(ProcessBuilder command, Path folder) {
        try {
            return command.directory(folder.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(folder.resolve("log").toFile())
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Servers refuse to run as root, so root runs them as another user. */
    public static List<String> unprivileged(List<String> command) {
        return isRoot()
                ? Stream.concat(
                                Stream.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"),
                                command.stream())
                        .toList()
                : command;
    }

    /** A folder that {@link #unprivileged} programs can write to. */
    public static Path serverFolder(String prefix) {
        try {
            Path folder = Files.createTempDirectory(prefix);
            return isRoot() ? Files.setAttribute(folder, "unix:uid", 65534) : folder;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static int freePort() {
        try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return probe.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Waits, for a minute at most, until something holds. */
    public static void await(String what, BooleanSupplier condition) {
        for (long deadline = System.nanoTime() + 60_000_000_000L;
                !condition.getAsBoolean();
                LockSupport.parkNanos(10_000_000)) {
            if (System.nanoTime() > deadline) {
                throw new IllegalStateException("gave up waiting for " + what);
            }
        }
    }

    /** For something that tests need and the machine lacks: a loud line, or under CI a failure. */
    public static void missing(String what, String remedy) {
        if (Boolean.parseBoolean(System.getenv("CI"))) {
            throw new IllegalStateException("CI has no " + what + "; " + remedy);
        }
        System.err.println("\n*** NO " + what + ": ITS TESTS ARE SKIPPED. To run them, " + remedy + ". ***\n");
    }
}

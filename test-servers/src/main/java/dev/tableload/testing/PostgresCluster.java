package dev.tableload.testing;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** A cluster made by the installed {@code initdb}, and deleted when closed. */
public final class PostgresCluster implements AutoCloseable {
    private final Path programs = programs()
            .orElseThrow(() -> new IllegalStateException(
                    "PostgreSQL is not installed; install it, or set PG_BIN to the folder of initdb"));
    private final Path folder = Programs.serverFolder("postgres-");
    private final int port = Programs.freePort();
    private final String settings;

    /** {@code settings} are options for the server, such as {@code -c fsync=off}. The user {@code secret} needs a password. */
    public PostgresCluster(String settings) {
        this.settings = "-p " + port + " -c listen_addresses=127.0.0.1 -c unix_socket_directories='' " + settings;
        run("initdb", "-A", "trust", "-U", "postgres", "-E", "UTF8", "--locale=C.UTF-8", "--no-sync");
        try {
            Files.writeString(
                    folder.resolve("data/pg_hba.conf"),
                    "host all secret 127.0.0.1/32 scram-sha-256\nhost all all 127.0.0.1/32 trust\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        start();
    }

    /** The folder with {@code initdb}: {@code PG_BIN}, else Debian's newest, else the one on the PATH. */
    public static Optional<Path> programs() {
        String[] versions = requireNonNullElse(new File("/usr/lib/postgresql").list(), new String[0]);
        Stream<String> debian = Arrays.stream(versions)
                .filter(name -> name.matches("\\d+"))
                .sorted(Comparator.comparing(Integer::valueOf, Comparator.reverseOrder()))
                .map(version -> "/usr/lib/postgresql/" + version + "/bin");
        return Programs.find(
                        "initdb",
                        Stream.concat(Stream.ofNullable(System.getenv("PG_BIN")), debian)
                                .toArray(String[]::new))
                .map(Path::getParent);
    }

    private void run(String program, String... arguments) {
        Programs.run(
                folder,
                Programs.unprivileged(Stream.concat(
                                Stream.of(
                                        programs.resolve(program).toString(),
                                        "-D",
                                        folder.resolve("data").toString()),
                                Arrays.stream(arguments))
                        .toList()));
    }

    public void start() {
        run("pg_ctl", "start", "-w", "-l", folder.resolve("log").toString(), "-o", settings);
    }

    /** Stops it as a crash would. */
    public void crash() {
        run("pg_ctl", "stop", "-w", "-m", "immediate");
    }

    public int port() {
        return port;
    }

    public String url() {
        return "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=postgres";
    }

    /** A client program, such as {@code psql}. */
    public String program(String name) {
        return programs.resolve(name).toString();
    }

    @Override
    public void close() {
        crash();
        FileUtils.deleteQuietly(folder.toFile());
    }
}

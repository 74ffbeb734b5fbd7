package dev.tableload.testing;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** A server from Debian's {@code firebird}, with a root folder of its own, deleted when closed. */
final class FirebirdServer implements AutoCloseable {
    private final Path folder = Programs.serverFolder("firebird-");
    private final int port = Programs.freePort();
    private final Process server;

    FirebirdServer() {
        try (Stream<Path> found = Files.find(Path.of("/usr/lib"), 4, (path, about) -> path.endsWith("firebird.msg"))) {
            Path installed = requireNonNull(found.findFirst().orElseThrow().getParent());
            for (String part : List.of("plugins", "intl", "lib", "firebird.msg")) {
                Files.createSymbolicLink(folder.resolve(part), installed.resolve(part));
            }
            Path users = folder.resolve("security.fdb");
            Files.writeString(
                    folder.resolve("firebird.conf"),
                    "RemoteServicePort = " + port + "\nRemoteBindAddress = 127.0.0.1\nSecurityDatabase = " + users
                            + "\nWireCrypt = Disabled\n");
            Files.writeString(
                    folder.resolve("users.sql"),
                    "CREATE DATABASE '" + users
                            + "'; CREATE USER SYSDBA PASSWORD 'pw'; CREATE USER ann PASSWORD 'pw'; CREATE USER bob PASSWORD 'pw'; COMMIT;\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }

        Programs.run(folder, command("isql-fb", "-q", "-user", "SYSDBA", "-i", "users.sql"));
        server = Programs.start(
                new ProcessBuilder(command(program().orElseThrow().toString())), folder);
        Programs.await("Firebird", () -> new TestDatabase(Vendor.FIREBIRD, url().replace(Vendor.NUMBER, "")).answers());
    }

    private List<String> command(String... words) {
        return Programs.unprivileged(Stream.concat(
                        Stream.of("/usr/bin/env", "FIREBIRD=" + folder, "FIREBIRD_LOCK=" + folder), Stream.of(words))
                .toList());
    }

    static Optional<Path> program() {
        return Programs.find("firebird", "/usr/sbin");
    }

    /** Connecting creates the database. */
    String url() {
        return "jdbc:firebirdsql://127.0.0.1:" + port + "/" + folder.resolve("test" + Vendor.NUMBER + ".fdb")
                + "?user=SYSDBA&password=pw&encoding=UTF8&createDatabaseIfNotExist=true&set_db_charset@create=UTF8&force_write=0";
    }

    @Override
    public void close() {
        server.destroyForcibly().onExit().join();
        FileUtils.deleteQuietly(folder.toFile());
    }
}

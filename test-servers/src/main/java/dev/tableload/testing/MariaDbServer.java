package dev.tableload.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** A server from the installed {@code mariadbd}, deleted when closed. */
public final class MariaDbServer implements AutoCloseable {
    private final Path folder = Programs.serverFolder("mariadb-");
    private final int port = Programs.freePort();
    private final Process server;

    public MariaDbServer(String... settings) {
        List<String> common = List.of("--no-defaults", "--datadir=" + folder.resolve("data"), "--tmpdir=" + folder);
        Programs.run(
                folder,
                Programs.unprivileged(Stream.of(
                                List.of("mariadb-install-db"),
                                common,
                                List.of("--auth-root-authentication-method=normal", "--skip-test-db"))
                        .flatMap(List::stream)
                        .toList()));
        List<String> own = List.of(
                "--port=" + port,
                "--bind-address=127.0.0.1",
                "--socket=" + folder.resolve("socket"),
                "--character-set-server=utf8mb4",
                "--max-allowed-packet=256M");
        try {
            server = new ProcessBuilder(Programs.unprivileged(
                            Stream.of(List.of(program().orElseThrow().toString()), common, own, List.of(settings))
                                    .flatMap(List::stream)
                                    .toList()))
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(folder.resolve("log").toFile())
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Programs.await("MariaDB", () -> new TestDatabase(Vendor.MARIADB, url("mysql")).answers());
    }

    public static Optional<Path> program() {
        return Programs.find("mariadbd", "/usr/sbin");
    }

    public String url(String database) {
        return "jdbc:mariadb://127.0.0.1:" + port + "/" + database + "?user=root&sslMode=disable";
    }

    @Override
    public void close() {
        server.destroyForcibly().onExit().join();
        FileUtils.deleteQuietly(folder.toFile());
    }
}

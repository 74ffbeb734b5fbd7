package dev.tableload.testing;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** A server from the installed {@code mariadbd} or {@code mysqld}, deleted when closed. */
public final class MySqlServer implements AutoCloseable {
    private final Path folder = Programs.serverFolder("mysql-");
    private final int port = Programs.freePort();
    private final Process server;

    public MySqlServer(Vendor vendor, String... settings) {
        String program = program(vendor).orElseThrow().toString();
        boolean mariaDb = vendor == Vendor.MARIADB;
        // Root may have installed MySQL where no other user can read it.
        List<String> common = Stream.concat(
                        Stream.of("--no-defaults", "--datadir=" + folder.resolve("data"), "--tmpdir=" + folder),
                        Programs.isRoot() ? Stream.of("--user=root") : Stream.of())
                .toList();
        Programs.run(
                folder,
                joined(
                        mariaDb ? "mariadb-install-db" : program,
                        common,
                        mariaDb
                                ? List.of("--auth-root-authentication-method=normal", "--skip-test-db")
                                : List.of("--initialize-insecure"),
                        List.of()));
        List<String> own = new ArrayList<>(List.of(
                "--port=" + port,
                "--bind-address=127.0.0.1",
                "--socket=" + folder.resolve("socket"),
                "--character-set-server=utf8mb4",
                "--max-allowed-packet=256M",
                "--secure-file-priv=" + folder));
        own.addAll(mariaDb ? List.of() : List.of("--mysqlx=OFF", "--skip-log-bin"));
        server = Programs.start(new ProcessBuilder(joined(program, common, own, List.of(settings))), folder);
        Programs.await(vendor.name(), () -> new TestDatabase(vendor, url("mysql")).answers());
    }

    private static List<String> joined(String program, List<String> first, List<String> second, List<String> third) {
        return Stream.of(List.of(program), first, second, third)
                .flatMap(List::stream)
                .toList();
    }

    /** MySQL is looked for only in {@code MYSQL_BIN}, because a {@code mysqld} on the PATH is often MariaDB. */
    public static Optional<Path> program(Vendor vendor) {
        return vendor == Vendor.MARIADB
                ? Programs.find("mariadbd", "/usr/sbin")
                : Optional.ofNullable(System.getenv("MYSQL_BIN"))
                        .map(bin -> Path.of(bin, "mysqld"))
                        .filter(Files::isExecutable);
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

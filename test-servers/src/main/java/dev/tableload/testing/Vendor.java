package dev.tableload.testing;

import java.io.File;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.postgresql.PostgreSQLContainer;

/** The databases that tests run on. A server starts when it is first needed, and stops with the JVM. */
public enum Vendor {
    H2,
    POSTGRESQL,
    MARIADB;

    private static final AtomicInteger NUMBERS = new AtomicInteger();
    private static final Map<Vendor, Optional<String>> SERVERS = new EnumMap<>(Vendor.class);

    /** An empty database, or nothing if this machine has no such server. It replaces the one given before. */
    public Optional<TestDatabase> freshDatabase() {
        return SERVERS.computeIfAbsent(this, Vendor::start).map(url -> {
            TestDatabase admin = new TestDatabase(this, url);
            if (this == H2) {
                return new TestDatabase(this, url + NUMBERS.incrementAndGet() + ";DB_CLOSE_DELAY=-1");
            }
            if (this == POSTGRESQL) {
                admin.run("DROP DATABASE IF EXISTS tableload_test WITH (FORCE)", "CREATE DATABASE tableload_test");
            } else {
                admin.run(
                        "DROP DATABASE IF EXISTS tableload_test",
                        "DROP DATABASE IF EXISTS tableload",
                        "CREATE DATABASE tableload_test");
            }
            return new TestDatabase(this, url.replaceFirst("(//[^/]*)/[^?]*", "$1/tableload_test"));
        });
    }

    private Optional<String> start() {
        if (this == H2) {
            return Optional.of("jdbc:h2:mem:test");
        }
        Optional<String> url = this == POSTGRESQL
                ? startPostgres()
                : MariaDbServer.program()
                        .map(program -> untilExit(new MariaDbServer(
                                        "--innodb-flush-log-at-trx-commit=0",
                                        "--innodb-file-per-table=0",
                                        "--debug-no-sync"))
                                .url("mysql"));
        if (url.isEmpty()) {
            Programs.missing(
                    name(),
                    this == POSTGRESQL
                            ? "install PostgreSQL, start Docker, or set TABLELOAD_TEST_POSTGRES to a superuser's JDBC URL"
                            : "install MariaDB's server");
        }
        return url;
    }

    private static Optional<String> startPostgres() {
        String given = System.getenv("TABLELOAD_TEST_POSTGRES");
        if (given != null) {
            return Optional.of(given);
        }
        boolean mayHaveDocker = System.getenv("DOCKER_HOST") != null
                || Stream.of(
                                "/var/run/docker.sock",
                                System.getProperty("user.home") + "/.docker/run/docker.sock",
                                System.getenv("XDG_RUNTIME_DIR") + "/docker.sock")
                        .anyMatch(socket -> new File(socket).exists());
        if ((mayHaveDocker || File.separatorChar == '\\')
                && DockerClientFactory.instance().isDockerAvailable()) {
            PostgreSQLContainer container = untilExit(new PostgreSQLContainer("postgres:18"));
            container.start();
            return Optional.of(container.getJdbcUrl().replaceFirst("\\?.*", "") + "?user=" + container.getUsername()
                    + "&password=" + container.getPassword());
        }
        return PostgresCluster.programs()
                .map(programs -> untilExit(new PostgresCluster("-c fsync=off")).url());
    }

    private static <T extends AutoCloseable> T untilExit(T server) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            try {
                server.close();
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        }));
        return server;
    }
}

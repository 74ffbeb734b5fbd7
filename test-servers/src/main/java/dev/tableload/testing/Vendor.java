package dev.tableload.testing;

import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.postgresql.PostgreSQLContainer;

/** The databases that tests run on. A server starts when it is first needed, and stops with the JVM. */
public enum Vendor {
    H2,
    POSTGRESQL,
    MARIADB,
    MYSQL,
    SQLITE,
    HSQLDB,
    FIREBIRD;

    /** In a URL, stands for the number of a database that connecting creates. */
    static final String NUMBER = "NUMBER";

    private static final AtomicInteger NUMBERS = new AtomicInteger();
    private static final Map<Vendor, Optional<String>> SERVERS = new EnumMap<>(Vendor.class);

    /** MySQL or MariaDB. */
    public boolean isMySql() {
        return this == MARIADB || this == MYSQL;
    }

    /** Whether Tableload has no dialect for it but the standard one. */
    public boolean isOther() {
        return this == HSQLDB || this == FIREBIRD;
    }

    /** Its dialect's name, as a user gives it. */
    public String dialect() {
        return isOther() ? "standard" : name();
    }

    /** An empty database, or nothing if this machine has no such server. It may replace the one given before. */
    public Optional<TestDatabase> freshDatabase() {
        return freshDatabase("tableload_test");
    }

    /** Likewise, beside the one of that other name. */
    public Optional<TestDatabase> freshDatabase(String name) {
        return SERVERS.computeIfAbsent(this, Vendor::start).map(url -> {
            if (url.contains(NUMBER)) {
                return new TestDatabase(this, url.replace(NUMBER, String.valueOf(NUMBERS.incrementAndGet())));
            }
            TestDatabase admin = new TestDatabase(this, url);
            if (this == POSTGRESQL) {
                admin.run("DROP DATABASE IF EXISTS " + name + " WITH (FORCE)", "CREATE DATABASE " + name);
            } else {
                admin.run(
                        "DROP DATABASE IF EXISTS " + name,
                        "DROP DATABASE IF EXISTS tableload",
                        "CREATE DATABASE " + name);
            }
            return new TestDatabase(this, url.replaceFirst("(//[^/]*)/[^?]*", "$1/" + name));
        });
    }

    /** The system property {@code databases} narrows the tests to some, as in {@code -Ddatabases=H2,SQLITE}. */
    private Optional<String> start() {
        if (!List.of(System.getProperty("databases", name()).split(",", -1)).contains(name())) {
            return Optional.empty();
        }
        Optional<String> url = switch (this) {
            case H2 -> Optional.of("jdbc:h2:mem:test" + NUMBER + ";DB_CLOSE_DELAY=-1");
            case HSQLDB -> Optional.of("jdbc:hsqldb:mem:test" + NUMBER + ";hsqldb.tx=mvcc");
            case SQLITE -> {
                Path folder = Programs.serverFolder("sqlite-");
                Vendor.<AutoCloseable>untilExit(() -> FileUtils.deleteQuietly(folder.toFile()));
                yield Optional.of(
                        "jdbc:sqlite:" + folder.resolve("test" + NUMBER + ".db") + "?synchronous=off&foreign_keys=on");
            }
            case POSTGRESQL -> startPostgres();
            case MARIADB -> MySqlServer.program(this).map(program -> startInstalled("--debug-no-sync"));
            case MYSQL ->
                MySqlServer.program(this)
                        .map(program -> startInstalled(
                                "--innodb-flush-method=nosync", "--innodb-doublewrite=0", "--performance-schema=0"))
                        .or(Vendor::startMySqlContainer);
            case FIREBIRD ->
                FirebirdServer.program()
                        .map(program -> untilExit(new FirebirdServer()).url());
        };
        if (url.isEmpty()) {
            Programs.missing(
                    name(),
                    switch (this) {
                        case POSTGRESQL ->
                            "install PostgreSQL, start Docker, or set TABLELOAD_TEST_POSTGRES to a superuser's JDBC URL";
                        case MYSQL -> "set MYSQL_BIN to the folder of MySQL's mysqld, or start Docker";
                        default -> "install its server";
                    });
        }
        return url;
    }

    private String startInstalled(String... settings) {
        String[] all = Stream.concat(
                        Stream.of("--innodb-flush-log-at-trx-commit=0", "--innodb-file-per-table=0"),
                        Arrays.stream(settings))
                .toArray(String[]::new);
        return untilExit(new MySqlServer(this, all)).url("mysql");
    }

    private static boolean hasDocker() {
        boolean mayHaveDocker = System.getenv("DOCKER_HOST") != null
                || Stream.of(
                                "/var/run/docker.sock",
                                System.getProperty("user.home") + "/.docker/run/docker.sock",
                                System.getenv("XDG_RUNTIME_DIR") + "/docker.sock")
                        .anyMatch(socket -> new File(socket).exists());
        return (mayHaveDocker || File.separatorChar == '\\')
                && DockerClientFactory.instance().isDockerAvailable();
    }

    private static Optional<String> startMySqlContainer() {
        if (!hasDocker()) {
            return Optional.empty();
        }
        GenericContainer<?> container = untilExit(new GenericContainer<>("mysql:8.4"));
        container
                .withEnv("MYSQL_ALLOW_EMPTY_PASSWORD", "1")
                .withExposedPorts(3306)
                .withCommand("--skip-log-bin", "--max-allowed-packet=256M")
                .start();
        String url = "jdbc:mariadb://" + container.getHost() + ":" + container.getMappedPort(3306)
                + "/mysql?user=root&sslMode=disable";
        Programs.await("MySQL", new TestDatabase(MYSQL, url)::answers);
        return Optional.of(url);
    }

    private static Optional<String> startPostgres() {
        String given = System.getenv("TABLELOAD_TEST_POSTGRES");
        if (given != null) {
            return Optional.of(given);
        }
        if (hasDocker()) {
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

package dev.tableload.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tableload.testing.Programs;
import dev.tableload.testing.TestDatabase;
import dev.tableload.testing.Vendor;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** Runs the launcher and other programs as real processes, in a folder of their own. */
abstract class Processes {
    static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

    record Ended(int exit, String output) {}

    record Running(Process process, Path log) {
        Ended await() throws Exception {
            boolean ended = process.waitFor(2, TimeUnit.MINUTES);
            process.destroyForcibly();
            assertThat(ended).as("ended in time").isTrue();
            return new Ended(process.exitValue(), new String(Files.readAllBytes(log), UTF_8));
        }
    }

    @TempDir
    Path folder;

    final Map<String, String> environment = new HashMap<>();

    /** JUnit would warn of each link that leads out of the folder. */
    @AfterEach
    void deleteLinks() throws IOException {
        try (Stream<Path> files = Files.walk(folder, 2)) {
            files.filter(Files::isSymbolicLink).forEach(link -> link.toFile().delete());
        }
    }

    Running start(List<String> command) throws IOException {
        Path log = Files.createTempFile(folder, ".output", "");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().keySet().removeIf(name -> name.matches("(TABLELOAD_|PG|AWS_).*"));
        builder.environment()
                .put(
                        "PATH",
                        String.join(
                                File.pathSeparator,
                                ROOT.resolve("bin").toString(),
                                Path.of(System.getProperty("java.home"), "bin").toString(),
                                System.getenv("PATH")));
        builder.environment().putAll(environment);
        return new Running(builder.start(), log);
    }

    Running startTableload(String... arguments) throws IOException {
        return start(Stream.concat(Stream.of(ROOT.resolve("bin/tableload").toString()), Arrays.stream(arguments))
                .toList());
    }

    Ended tableload(String... arguments) throws Exception {
        return startTableload(arguments).await();
    }

    Ended shell(String command) throws Exception {
        return start(List.of("sh", "-c", command)).await();
    }

    /** A folder with the drivers and Flyway's modules for the databases that have no dialect of their own. */
    Path drivers() throws Exception {
        Path jars = Files.createDirectories(folder.resolve("drivers"));
        for (String name : List.of(
                "org.hsqldb.jdbc.JDBCDriver",
                "org.firebirdsql.jdbc.FBDriver",
                "org.flywaydb.database.hsqldb.HSQLDBDatabaseType",
                "org.flywaydb.database.firebird.FirebirdDatabaseType")) {
            Path jar = Path.of(Class.forName(name)
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
            Files.copy(jar, jars.resolve(jar.getFileName()), StandardCopyOption.REPLACE_EXISTING);
        }
        return jars;
    }

    /** An empty database that another process can reach too, by {@code TABLELOAD_DB}. */
    Optional<TestDatabase> reachable(Vendor vendor) throws Exception {
        Optional<TestDatabase> db = switch (vendor) {
            case H2 -> Optional.of(new TestDatabase(vendor, "jdbc:h2:" + folder.resolve("db")));
            case HSQLDB ->
                Optional.of(new TestDatabase(
                        vendor,
                        "jdbc:hsqldb:file:" + folder.resolve("hsql")
                                + ";shutdown=true;hsqldb.tx=mvcc;hsqldb.lock_file=false"));
            default -> vendor.freshDatabase();
        };
        db.ifPresent(found -> environment.put("TABLELOAD_DB", found.url()));
        environment.put("TABLELOAD_PLUGINS", vendor.isOther() ? drivers().toString() : "");
        return db;
    }

    static Path needs(String program, Optional<Path> found) {
        if (found.isEmpty()) {
            Programs.missing(program, "install it");
        }
        assumeTrue(found.isPresent());
        return found.get();
    }

    /** A file for {@code log (n, v)} in which every hundredth record is bad. */
    void writeLog(int rows) throws IOException {
        Files.writeString(
                folder.resolve("log.csv"),
                IntStream.rangeClosed(1, rows)
                        .mapToObj(i -> i + "," + (i % 200 == 0 ? "x" : i % 100 == 0 ? "-1" : "1"))
                        .collect(joining("\n", "n,v\n", "\n")));
    }
}

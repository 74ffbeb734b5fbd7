package dev.tableload.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tableload.Jobs;
import dev.tableload.Loader;
import dev.tableload.spec.LoadSpec;
import dev.tableload.spec.Mode;
import dev.tableload.testing.PostgresCluster;
import dev.tableload.testing.Programs;
import dev.tableload.testing.TestDatabase;
import dev.tableload.testing.Vendor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** The servers, the files and the command line that races share. */
final class Track implements AutoCloseable {
    static final String CLI = "CLI";
    static final String API = "API";

    /** A file with its right answer. */
    record Data(Path file, Orders.Answer answer) {}

    /** Where rows go, and how to make that place anew. */
    record Goal(TestDatabase database, String table, Race.Action reset, String sums) {}

    final int rows;
    final Path folder;
    final PostgresCluster cluster = new PostgresCluster(
            "-c shared_buffers=2GB -c max_wal_size=16GB -c maintenance_work_mem=512MB -c autovacuum=off");
    final TestDatabase postgres = new TestDatabase(Vendor.POSTGRESQL, cluster.url());

    private final Path launcher = Path.of("bin/tableload").toAbsolutePath();
    private final Map<List<Object>, Data> files = new HashMap<>();
    private final List<AutoCloseable> opened = new ArrayList<>();
    private int made;

    Track(int rows) throws IOException {
        this.rows = rows;
        this.folder = Files.createTempDirectory("tableload-benchmark");
    }

    <T extends AutoCloseable> T own(T resource) {
        opened.add(resource);
        return resource;
    }

    Data data(Orders orders, Spelled format) {
        return files.computeIfAbsent(List.of(orders, format), key -> {
            Path file = folder.resolve("orders" + made++ + "." + format.extension);
            try {
                return new Data(file, format.write(orders, file));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    Data clean() {
        return data(Orders.clean(rows), Spelled.CSV);
    }

    Goal goal(String table) {
        return goal(table, Orders.table(table), Orders.SUMS);
    }

    /** The ledger stays, as it would in use; but not its rejects, and a checkpoint comes before each run. */
    Goal goal(String table, List<String> statements, String sums) {
        return new Goal(
                postgres,
                table,
                () -> {
                    postgres.run(
                            "DROP SCHEMA public CASCADE",
                            "CREATE SCHEMA public",
                            "TRUNCATE tableload.rejects, tableload.loads, tableload.load_sources");
                    postgres.run(statements.toArray(String[]::new));
                    postgres.run("CHECKPOINT");
                },
                sums);
    }

    /** Runs {@code bin/tableload}; on PostgreSQL, in a heap of 256 MB. */
    void tableload(TestDatabase database, List<String> arguments) throws IOException, InterruptedException {
        ProcessBuilder command = new ProcessBuilder(Stream.concat(Stream.of(launcher.toString()), arguments.stream())
                        .toList())
                .redirectErrorStream(true);
        command.environment()
                .putAll(Map.of(
                        "TABLELOAD_DB",
                        database.url(),
                        "TABLELOAD_JAVA_OPTS",
                        database.vendor() == Vendor.H2 ? "" : "-Xmx256m"));
        Process process = command.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.waitFor() != 0 && process.exitValue() != 3) {
            throw new IllegalStateException(output);
        }
    }

    /** Our load through the command line and through the API, with settings as a job file would have them. */
    List<Race.Contender> ours(Goal goal, Data data, String... options) {
        List<String> arguments = Stream.concat(
                        Stream.of("load", data.file.toString(), "--table", goal.table), Arrays.stream(options))
                .toList();
        Race.Action check = () -> {
            check(goal, data).run();
            expect(
                    goal.database.value(
                            "SELECT count(*), coalesce(sum(line), 0) FROM tableload.rejects WHERE kind = 'rejected'"),
                    data.answer.badLines());
        };
        return List.of(
                new Race.Contender(CLI, goal.reset, () -> tableload(goal.database, arguments), check, false),
                new Race.Contender(
                        API,
                        goal.reset,
                        () -> {
                            try (Loader loader = Loader.connect(goal.database.url())) {
                                loader.load(spec(data.file, goal.table, List.of(options)));
                            }
                        },
                        check,
                        false));
    }

    private static LoadSpec spec(Path file, String table, List<String> options) {
        LoadSpec.Builder spec = LoadSpec.from(file).into(table);
        for (Iterator<String> next = options.iterator(); next.hasNext(); ) {
            String option = next.next();
            switch (option) {
                case "--create" -> spec.create(true);

                case "--resumable" -> spec.resumable(true);
                case "--exclusive" -> spec.exclusive(true);
                case "--writers" -> spec.writers(Integer.parseInt(next.next()));
                case "--mode" -> spec.mode(Mode.valueOf(next.next().toUpperCase(Locale.ROOT)));
                case "--check" -> spec.check(next.next());
                case "--lookup", "--clean", "--expect" -> Jobs.applySetting(spec, option.substring(2), next.next());
                case "--filter" -> spec.filter(next.next());
                case "--carry" -> spec.carry(next.next().replaceFirst(":.*", ""), "customer_id");
                case "--widths" ->
                    spec.widths(Arrays.stream(next.next().split(",", -1))
                            .map(Integer::valueOf)
                            .toList());
                default -> throw new IllegalArgumentException(option);
            }
        }
        return spec.build();
    }

    /** The plain load through the command line, as the peer of a feature. */
    Race.Contender plain(Goal goal, Data data) {
        return peer("plain CSV", goal, data, ours(goal, data).get(0).timed(), false);
    }

    Race.Contender peer(String name, Goal goal, Data data, Race.Action timed, boolean once) {
        return new Race.Contender(name, goal.reset, timed, check(goal, data), once);
    }

    Race.Action check(Goal goal, Data data) {
        // SQLite adds decimals as doubles.
        String sums = goal.database.vendor() == Vendor.SQLITE
                ? goal.sums.replace("sum(price)", "printf('%.2f', sum(round(price * 100)) / 100)")
                : goal.sums;
        return () -> expect(goal.database.value("SELECT " + sums + " FROM " + goal.table), data.answer.sums());
    }

    static void expect(String found, String wanted) {
        if (!found.equals(wanted)) {
            throw new IllegalStateException("wrong answer: " + found + ", not " + wanted);
        }
    }

    static String copy(String table, Path file, String options) {
        return "\\copy " + table + " FROM '" + file + "' (FORMAT csv, HEADER" + options + ")";
    }

    Race.Contender copy(Goal goal, Data data) {
        return peer("\\copy", goal, data, () -> psql(goal.database, List.of(copy(goal.table, data.file, ""))), false);
    }

    /** The physical limit: the server reads the rows in binary from a file of its own, with no client at work. */
    Race.Contender serverAlone(Goal goal, Data data) {
        String file = "'" + postgres.value("SHOW data_directory") + "/rows.bin' (FORMAT binary)";
        AtomicBoolean written = new AtomicBoolean();
        return new Race.Contender(
                "server alone",
                () -> {
                    // The contender before this one has left the right rows in the table.
                    if (!written.getAndSet(true)) {
                        postgres.run("COPY " + goal.table + " TO " + file);
                    }
                    goal.reset.run();
                },
                () -> postgres.run("COPY " + goal.table + " FROM " + file),
                check(goal, data),
                false);
    }

    /** One process, and one transaction. */
    void psql(TestDatabase database, List<String> commands) throws IOException {
        Path script = Files.write(folder.resolve("script.sql"), commands);
        Programs.run(
                folder,
                List.of(
                        cluster.program("psql"),
                        database.url().replace("jdbc:", ""),
                        "-X1q",
                        "-v",
                        "ON_ERROR_STOP=1",
                        "-f",
                        script.toString()));
    }

    static Race race(double target, List<Race.Contender> ours, Race.Contender... peers) {
        return new Race(
                target, Stream.concat(ours.stream(), Arrays.stream(peers)).toList());
    }

    /** Ends what a race opened, and deletes its files but for the clean one, which many share. */
    void tidy() throws Exception {
        for (AutoCloseable resource : opened) {
            resource.close();
        }
        opened.clear();
        files.entrySet()
                .removeIf(entry -> !entry.getKey().equals(List.of(Orders.clean(rows), Spelled.CSV))
                        && entry.getValue().file.toFile().delete());
    }

    @Override
    public void close() {
        cluster.close();
        FileUtils.deleteQuietly(folder.toFile());
    }
}

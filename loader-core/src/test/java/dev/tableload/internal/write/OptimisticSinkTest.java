package dev.tableload.internal.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tableload.internal.batch.Batch;
import dev.tableload.internal.database.Database;
import dev.tableload.internal.database.TableFinder;
import dev.tableload.internal.database.Transaction;
import dev.tableload.internal.dialect.Transactions;
import dev.tableload.internal.engine.planning.PlannedLoad;
import dev.tableload.internal.jdbc.DriverFailure;
import dev.tableload.internal.jdbc.Session;
import dev.tableload.internal.pipeline.Pipeline;
import dev.tableload.internal.plan.PlannedSource;
import dev.tableload.internal.rows.Refusal;
import dev.tableload.internal.rows.RowWriter;
import dev.tableload.internal.rows.Screen;
import dev.tableload.internal.rows.Written;
import dev.tableload.internal.source.Dataset;
import dev.tableload.internal.source.file.FileDataset;
import dev.tableload.internal.step.Errands;
import dev.tableload.internal.step.Plugins;
import dev.tableload.report.LoadListener;
import dev.tableload.row.Code;
import dev.tableload.spec.LoadSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The sink's states, driven by a writer that keeps its rows in a list and refuses those that the test names. */
class OptimisticSinkTest {
    @TempDir
    Path folder;

    /** Like COPY, it reports a bad row only when the statement ends. */
    private final class ScriptedWriter implements RowWriter {
        final Map<Long, Long> open = new LinkedHashMap<>();

        @Override
        public void prepare(Batch batch) {}

        @Override
        public boolean asksFirst(Batch batch) {
            return false;
        }

        @Override
        public void inspect(Batch batch) {}

        @Override
        public void fetchDefaults(Batch batch, int[] rows) {}

        @Override
        public boolean streams() {
            return true;
        }

        @Override
        public void abort() {
            open.clear();
        }

        @Override
        public void sendTogether(Batch batch, int[] rows, Written written) {
            send(batch, rows, written);
        }

        @Override
        public void send(Batch batch, int[] rows, Written written) {
            Arrays.stream(rows).forEach(row -> open.put(id(batch, row), (Long) batch.vectors[1].get(row)));
        }

        @Override
        public void finish(Written written) {
            boolean orphan =
                    open.values().stream().anyMatch(up -> up != null && !stored.contains(up) && !open.containsKey(up));
            if (orphan || !Collections.disjoint(open.keySet(), bad)) {
                failures++;
                throw new DriverFailure(
                        orphan
                                ? new SQLException("no parent", "23506", 23506)
                                : new SQLException("bad row", "23513", 23513));
            }
            stored.addAll(open.keySet());
            written.sent = written.inserted = open.size();
            open.clear();
        }
    }

    /** Names the bad rows but for those that it is told to miss. */
    private final class ScriptedScreen implements Screen {
        @Override
        public boolean vouchesFor(Batch batch) {
            return false;
        }

        @Override
        public void landed(Batch batch) {}

        @Override
        public List<Verdict> judge(Batch batch, int[] rows) {
            screened++;
            return Arrays.stream(rows)
                    .filter(row -> bad.contains(id(batch, row)) && !missed.contains(id(batch, row)))
                    .mapToObj(row -> new Verdict(row, new Refusal(Code.CHECK, null, null, "screened"), true))
                    .toList();
        }
    }

    private final Set<Long> stored = new LinkedHashSet<>();
    private final List<Long> rejected = new ArrayList<>();
    private Set<Long> bad = Set.of();
    private Set<Long> missed = Set.of();
    private int failures;
    private int screened;
    private long settled;
    private long unconfirmed;
    private boolean heldRowsBack;
    private boolean spoilsWhatIsLetGo;

    private static long id(Batch batch, int row) {
        return batch.vectors[0].values[row];
    }

    /** False if the sink rewound. */
    private boolean write(String up, int rows, IntFunction<String> line, int batchRows, boolean mayRewind)
            throws IOException {
        Path file = Files.write(
                folder.resolve("t.csv"),
                Stream.concat(Stream.of("id,up"), IntStream.rangeClosed(1, rows).mapToObj(line))
                        .toList());
        LoadSpec spec = LoadSpec.from(file).batchRows(batchRows).build();
        try (Database database = Database.connect("jdbc:h2:mem:" + folder.getFileName(), Map.of());
                Transaction transaction = new Transaction(database.dialect(), database.open());
                Dataset dataset = new FileDataset(spec, LoadListener.NONE);
                Plugins plugins = new Plugins(null)) {
            Session session = transaction.session();
            session.execute("CREATE TABLE t (id int PRIMARY KEY, up int" + up + ")");
            transaction.begin(new Transactions.Purpose(ZoneOffset.UTC, true));
            PlannedSource source = PlannedLoad.of(
                            spec, dataset, plugins, new TableFinder(session, database.dialect()), table -> table)
                    .sources()
                    .get(0);
            OptimisticSink inner = new OptimisticSink(
                    source.target(),
                    new Trials(session, database.dialect(), source.target(), new ScriptedWriter()),
                    () -> Optional.of(new ScriptedScreen()),
                    false,
                    mayRewind,
                    batch -> {});
            try (TableSink sink = up.isEmpty() ? inner : new ParentsFirstSink(inner, source);
                    Pipeline batches = new Pipeline(
                            source,
                            batch -> () -> {},
                            sink::prepare,
                            () -> Pipeline.BATCH_BYTES,
                            0,
                            new Errands(() -> {}),
                            false)) {
                for (Batch batch; (batch = batches.next()) != null; ) {
                    if (!take(sink.write(batch))) {
                        return false;
                    }
                }
                boolean accepted = take(sink.flush());
                heldRowsBack = sink.holdsRowsBack();
                Stream.generate(sink::drain).takeWhile(Optional::isPresent).forEach(more -> take(more.get()));
                return accepted;
            }
        }
    }

    private boolean take(WriteResult result) {
        if (!(result instanceof WriteResult.Accepted accepted)) {
            return false;
        }
        for (RowRange rows : accepted.settled()) {
            settled += unconfirmed + rows.to() - rows.from();
            unconfirmed = 0;
            IntStream.range(rows.from(), rows.to())
                    .filter(row -> !rows.batch().isLive(row))
                    .forEach(row -> rejected.add(id(rows.batch(), row)));
        }
        unconfirmed += accepted.unconfirmed().stream().mapToLong(RowRange::to).sum();
        if (spoilsWhatIsLetGo && bad.isEmpty() && unconfirmed > 0) {
            bad = Set.of(id(accepted.unconfirmed().get(0).batch(), 0));
        }
        return true;
    }

    @Test
    void cleanRowsAreNeverScreened() throws IOException {
        assertThat(write("", 500, i -> i + ",", 10, true)).isTrue();
        assertThat(List.of(failures, screened, stored.size(), (int) settled)).containsExactly(0, 0, 500, 500);
    }

    @Test
    void afterOneFailureTheScreenFindsTheOtherBadRows() throws IOException {
        bad = Set.of(5L, 17L, 18L, 43L);
        write("", 50, i -> i + ",", 10, true);
        assertThat(rejected).containsExactly(5L, 17L, 18L, 43L);
        assertThat(List.of(failures, screened, stored.size())).containsExactly(1, 5, 46);
    }

    @Test
    void whatTheScreenMissesIsFoundByBisection() throws IOException {
        bad = Set.of(5L, 17L, 18L);
        missed = Set.of(17L);
        write("", 50, i -> i + ",", 10, true);
        assertThat(rejected).containsExactly(5L, 17L, 18L);
        assertThat(stored).hasSize(47).isEqualTo(new TreeSet<>(stored)).doesNotContainAnyElementsOf(bad);
        assertThat(failures).isGreaterThan(2);
    }

    @Test
    void aFailureAfterBatchesWereLetGoRewindsToWhatIsSettled() throws IOException {
        spoilsWhatIsLetGo = true;
        assertThat(write("", 600_000, i -> i + ",", 2000, true)).isFalse();
        assertThat(unconfirmed).isPositive();
        assertThat((long) stored.size()).isEqualTo(settled);
    }

    @Test
    void aSinkThatMayNotRewindKeepsItsBatches() throws IOException {
        bad = Set.of(299_999L);
        assertThat(write("", 300_000, i -> i + ",", 2000, false)).isTrue();
        assertThat(rejected).containsExactly(299_999L);
        assertThat(settled).isEqualTo(300_000);
    }

    @Test
    void rowsWaitForTheirParentsAndRejectsStillComeInFileOrder() throws IOException {
        bad = Set.of(9L);
        List<String> ups = List.of("", "1", "6", "99", "9", "7", "2", "3", "");
        write(" REFERENCES t (id)", ups.size(), i -> i + "," + ups.get(i - 1), 2, true);
        assertThat(heldRowsBack).isTrue();
        assertThat(stored).containsExactlyInAnyOrder(1L, 2L, 3L, 6L, 7L, 8L).containsSubsequence(7L, 6L, 3L, 8L);
        assertThat(rejected).containsExactly(4L, 5L, 9L);
        assertThat(settled).isEqualTo(9);
    }
}

package dev.tableload.internal.ledger.admission;

import static java.util.Objects.requireNonNull;

import dev.tableload.internal.batch.Batch;
import dev.tableload.internal.ledger.store.LedgerSession;
import dev.tableload.internal.plan.PlannedSource;
import dev.tableload.internal.source.RecordReader;
import dev.tableload.internal.table.Column;
import dev.tableload.internal.table.Table;
import dev.tableload.row.LoadException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Keeps rows without a key from landing twice. It samples a load's rows as they are converted, and refuses the load if one
 * of its sources and an earlier one share most of the smaller one's rows.
 */
public final class RepeatGuard {
    /** Of a long history, only the newest sources that fit into so many hashes are compared. */
    private static final int MOST_HASHES = 1 << 19;

    /** Fewer rows than this, out of more, are too few to judge by. */
    private static final int FEWEST_ROWS = 5;

    /** A source's sample, and how a message calls the source. */
    private record Known(String name, String firstRecord, RowSample sample) {}

    /** One of the load's own sources. */
    private final class Reader {
        final PlannedSource source;
        final RowHashes hashes;
        volatile RowSample sample = new RowSample(new long[0]);

        /** The earlier samples' rows that it has too. All its rows are looked up, so a small file shows in a huge one. */
        final BitSet met = new BitSet(0);

        Reader(PlannedSource source) {
            this.source = source;
            this.hashes = new RowHashes(source.plan);
        }

        synchronized void take(long[] rows) {
            long reach = sample.reach();
            int smaller = 0;
            for (long hash : rows) {
                index.mark(hash, met);
                if (hash < reach) {
                    rows[smaller++] = hash;
                }
            }
            sample = smaller == 0 ? sample : sample.plus(Arrays.copyOf(rows, smaller));
        }

        Known known() {
            return new Known(source.name(), source.firstRecord(), sample);
        }
    }

    private final List<Known> earlier = new ArrayList<>();
    private final SampleIndex index;
    private final Map<String, Reader> readers = new LinkedHashMap<>();

    /** {@code history} is what the sources must differ from. */
    public RepeatGuard(List<PlannedSource> sources, LedgerSession ledger, History history) {
        sources.forEach(source -> readers.put(source.name(), new Reader(source)));
        List<History.Earlier> sampled = readers.values().stream().anyMatch(reader -> reader.hashes.mayFindAny())
                ? history.all().stream()
                        .filter(History.Earlier::isSampled)
                        .limit(SampleIndex.MOST_SAMPLES)
                        .toList()
                : List.of();
        int hashes = 0;
        for (int from = 0; from < sampled.size() && hashes < MOST_HASHES; from += 100) {
            hashes += readSamples(ledger, sampled.subList(from, Math.min(sampled.size(), from + 100)));
        }
        this.index = new SampleIndex(earlier.stream().map(Known::sample).toList());
    }

    private int readSamples(LedgerSession ledger, List<History.Earlier> some) {
        Map<String, History.Earlier> wanted = some.stream()
                .collect(Collectors.toMap(
                        source -> "load_id = " + source.id() + " AND place = " + source.place(), source -> source));
        List<Known> found = ledger.query(
                        "SELECT load_id, place, row_sample FROM {load_sources} WHERE row_sample <> '-' AND ("
                                + String.join(" OR ", wanted.keySet()) + ") ORDER BY load_id DESC, place")
                .map((row, context) -> {
                    History.Earlier source =
                            requireNonNull(wanted.get("load_id = " + row.getLong(1) + " AND place = " + row.getInt(2)));
                    return new Known(
                            source.origin().name() + " of load " + source.id(),
                            source.origin().firstRecord(),
                            RowSample.parse(row.getString(3)));
                })
                .list();
        earlier.addAll(found);
        return found.stream().mapToInt(source -> source.sample.size()).sum();
    }

    /** Whether a source supplies a key that no row can leave blank. */
    public static boolean hasSureKey(PlannedSource source) {
        Table table = source.target().table();
        return table.keys().stream()
                .anyMatch(key -> key.plain()
                        && source.target().places(key.columns()) != null
                        && key.columns().stream().map(table::column).allMatch(Column::notNull));
    }

    /** Whether any row of a source can lack a key, so that the guard must see them. */
    private boolean watches(PlannedSource source) {
        return readers.containsKey(source.name()) && reader(source).hashes.mayFindAny();
    }

    /** Whether there is any other source that one of these could repeat. */
    public boolean hasRivals() {
        return !earlier.isEmpty() || readers.size() > 1;
    }

    /** Reads the sources through just for their samples, for a load that commits before it has seen all its rows. */
    public void readAhead() {
        for (Reader reader : readers.values().stream()
                .filter(reader -> watches(reader.source))
                .toList()) {
            Batch batch = reader.source.newBatch();
            try (RecordReader records = reader.source.source.open()) {
                while (records.fill(batch.records, 2048, 1 << 18)) {
                    reader.source.convert(batch);
                    see(reader.source, batch).run();
                }
            }
        }
    }

    private Reader reader(PlannedSource source) {
        return requireNonNull(readers.get(source.name()));
    }

    /** Takes a converted batch, on any thread, and gives what must run after its steps. Seeing one twice does no harm. */
    public Runnable see(PlannedSource source, Batch batch) {
        if (!watches(source)) {
            return () -> {};
        }
        Supplier<long[]> hashes = reader(source).hashes.of(batch);
        return () -> reader(source).take(hashes.get());
    }

    /** Whether it has met any row without a key. */
    public boolean hasSamples() {
        return readers.values().stream().anyMatch(reader -> reader.sample.size() > 0);
    }

    /** For a replay, which is compared only with files. */
    public Optional<LoadException> verdictOnReplay() {
        return readers.values().stream()
                .flatMap(reader ->
                        repeats(reader.known(), earlier, index.shared(reader.sample), index.count(reader.met)).stream())
                .findFirst()
                .map(finding -> new LoadException(
                        "the rejects of " + finding + ", which would land twice; dismiss them, or give --again"));
    }

    /** The sources' samples, for the ledger. */
    public List<String> samples() {
        return readers.values().stream().map(reader -> reader.sample.text()).toList();
    }

    /** Once all rows were seen: the refusal, if one is due. {@code before} are the job's earlier loads of the same kind. */
    public Optional<LoadException> verdict(String table, List<RepeatGuard> before) {
        String danger = ", and " + table + " has no key to keep them from landing twice";
        List<Known> own = Stream.concat(before.stream(), Stream.of(this))
                .flatMap(guard -> guard.readers.values().stream())
                .map(Reader::known)
                .toList();
        SampleIndex together = new SampleIndex(
                own.size() == 1 ? List.of() : own.stream().map(Known::sample).toList());
        int place = own.size() - readers.size();
        for (Reader reader : readers.values()) {
            Known source = own.get(place);
            Optional<String> past = repeats(source, earlier, index.shared(source.sample), index.count(reader.met));
            if (past.isPresent()) {
                return Optional.of(Admission.twice(past.get() + danger));
            }
            Optional<String> twin = repeats(source, own.subList(0, place++), together.shared(source.sample), Map.of());
            if (twin.isPresent()) {
                return Optional.of(
                        new LoadException(twin.get() + danger + "; leave one out, or give --again to load both"));
            }
        }
        return Optional.empty();
    }

    /** {@code shared} counts the hashes that are in both samples, and {@code met} the other's that were among all the rows. */
    private static Optional<String> repeats(
            Known source, List<Known> others, Map<Integer, Integer> shared, Map<Integer, Integer> met) {
        for (int number = 0; number < others.size() && source.sample.size() > 0; number++) {
            Known other = others.get(number);
            int both = shared.getOrDefault(number, 0);
            RowSample smaller = source.sample.within(other.sample) <= other.sample.within(source.sample)
                    ? source.sample
                    : other.sample;
            int compared = Math.min(source.sample.within(other.sample), other.sample.within(source.sample));
            boolean enough = compared >= FEWEST_ROWS || compared == smaller.size();
            if (2 * met.getOrDefault(number, 0) > other.sample.size() || (enough && 2 * both > compared)) {
                return Optional.of(source.name + " and " + other.name + " have mostly the same rows");
            }
            if (!enough && 2 * both >= compared && source.firstRecord.equals(other.firstRecord)) {
                return Optional.of(source.name + " begins with the same rows as " + other.name);
            }
        }
        return Optional.empty();
    }
}

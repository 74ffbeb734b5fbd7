package dev.tableload.internal.source.replay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tableload.internal.batch.Cell;
import dev.tableload.internal.batch.Records;
import dev.tableload.internal.batch.StoredReject;
import dev.tableload.internal.config.Entries;
import dev.tableload.internal.config.Node;
import dev.tableload.internal.source.RecordReader;
import dev.tableload.internal.source.RecordSource;
import dev.tableload.internal.source.ReturnFormat;
import dev.tableload.internal.source.Shape;
import dev.tableload.internal.source.Splitter;
import dev.tableload.internal.source.csv.CsvDialect;
import dev.tableload.internal.source.csv.CsvReader;
import dev.tableload.internal.source.csv.CsvSplitter;
import dev.tableload.internal.source.dump.DumpDialect;
import dev.tableload.internal.source.dump.DumpSplitter;
import dev.tableload.internal.source.fixed.FixedWidthSplitter;
import dev.tableload.internal.source.input.Input;
import dev.tableload.internal.source.json.JsonArraySplitter;
import dev.tableload.internal.source.json.JsonSources;
import dev.tableload.internal.source.json.JsonSplitter;
import dev.tableload.internal.source.text.EncodingCheck;
import dev.tableload.row.LoadException;
import dev.tableload.row.Problem;
import dev.tableload.schema.DataType;
import dev.tableload.schema.FieldType;
import dev.tableload.spec.Reading;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Rejects from the ledger, read as records again: from their fields, or from their text where they have none. */
public final class ReplaySource implements RecordSource {
    private final String name;
    private final Shape shape;
    private final Reading reading;
    private final Iterable<StoredReject> rejects;
    private final long total;
    private final JsonSplitter fields;
    private final Splitter text;
    private final @Nullable CsvDialect dialect;

    /** {@code stored} is the source's entry in the load's spec, as {@link #describe} wrote it. */
    public ReplaySource(Node stored, Reading reading, Iterable<StoredReject> rejects, long total) {
        this.name = stored.get("name").text();
        this.reading = reading;
        this.rejects = rejects;
        this.total = total;
        Set<Shape.Trait> traits = stored.find("traits").map(Node::list).orElse(List.of()).stream()
                .map(trait -> trait.choice(Shape.Trait.class))
                .collect(Collectors.toSet());
        Map<String, Object> settings = new LinkedHashMap<>();
        for (String key : List.of("format", "delimiter", "places", Shape.KEY, Shape.MARKERS, Shape.CURRENCIES)) {
            stored.find(key).ifPresent(node -> settings.put(key, requireNonNull(node.plain())));
        }
        Map<String, DataType> types = new HashMap<>();
        stored.find("floats")
                .ifPresent(floats ->
                        floats.map().forEach((header, type) -> types.put(header, type.as(DataType::parse))));
        this.shape = new Shape(
                stored.get("headers").texts(), stored.get("spare").integer(), traits, types, settings, List.of());
        String format = stored.get("format").text();
        this.fields = new JsonSplitter(shape.headers(), false, format.startsWith("json"));
        this.dialect = format.equals("csv")
                ? new CsvDialect(
                        requireNonNullElse(
                                reading.delimiter(), stored.get("delimiter").text()),
                        reading.quote(),
                        reading.escape())
                : null;
        if (dialect != null) {
            this.text = new CsvSplitter(dialect, reading.trim(), shape.spare());
        } else if (format.equals(JsonSources.OF_ARRAYS)) {
            this.text = new JsonArraySplitter();
        } else if (DumpDialect.FORMATS.contains(format)) {
            this.text = new DumpSplitter(DumpDialect.of(format, reading));
        } else if (format.equals("json")) {
            this.text = new JsonSplitter(shape.headers(), true, true);
        } else {
            Node places = stored.get("places");
            Function<String, List<Integer>> numbers =
                    key -> places.get(key).list().stream().map(Node::integer).toList();
            this.text = new FixedWidthSplitter(
                    numbers.apply("starts"),
                    numbers.apply("lengths"),
                    places.get("end").integer(),
                    reading.trim());
        }
    }

    /** All that a replay must know of a source. */
    public static Entries describe(String name, Shape shape) {
        Entries entries = new Entries()
                .put("name", name)
                .put("headers", shape.headers())
                .put("spare", shape.spare())
                .put(
                        "traits",
                        shape.traits().stream()
                                .map(trait -> trait.name().toLowerCase(Locale.ROOT))
                                .sorted()
                                .toList());
        new TreeMap<>(shape.settings()).forEach(entries::put);
        // The ledger has a float as its shortest text, which only its type turns back into the same value.
        Map<String, DataType> floats = new TreeMap<>(shape.types());
        floats.values()
                .removeIf(type -> !List.of(FieldType.FLOAT, FieldType.DOUBLE)
                        .contains(requireNonNullElse(type.element(), type).kind()));
        return entries.put("floats", floats);
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Shape shape() {
        return shape;
    }

    @Override
    public RecordReader open() {
        Iterator<StoredReject> next = rejects.iterator();
        return new RecordReader() {
            private long done;

            @Override
            public boolean fill(Records out, int mostRecords, int aboutBytes) {
                out.clear();
                while (out.count < mostRecords && (out.count == 0 || out.bytes.size < aboutBytes) && next.hasNext()) {
                    add(next.next(), out);
                    done++;
                }
                return out.count > 0;
            }

            @Override
            public double progress() {
                return done / (double) Math.max(1, total);
            }

            @Override
            public void close() {}
        };
    }

    /** The signs that stand for unstorable bytes must not be loaded in their place: the row fails until they are edited. */
    private void add(StoredReject reject, Records out) {
        String content = requireNonNullElse(reject.fields(), reject.raw());
        Problem fault = null;
        if (reject.rawBytes() != null) {
            content =
                    content.replace(String.valueOf(StoredReject.NUL_SIGN), reject.fields() == null ? "\0" : "\\u0000");
            if (content.contains("\uFFFD") || content.contains(Input.UNDECODABLE)) {
                fault = EncodingCheck.problem(requireNonNullElse(reading.encoding(), UTF_8));
            }
        }
        int start = out.bytes.size;
        out.bytes.append(content);
        out.add(start, out.bytes.size, reject.line(), fault);
        out.origins.add(reject);
    }

    @Override
    public void split(Records records) {
        Splitter either = (slice, row) -> {
            StoredReject origin = slice.origins.get(row);
            if (origin.fields() != null) {
                fields.split(slice, row, slice.starts[row], slice.ends[row], true);
                markErrors(slice, row, origin);
            } else if (dialect != null && !dialect.isOneRecord(slice.bytes.array, slice.starts[row], slice.ends[row])) {
                slice.faults[row] = CsvReader.BROKEN;
            } else {
                text.split(slice, row);
            }
        };
        either.splitAll(records);
        if (records.origins.stream().anyMatch(origin -> origin.fields() == null)) {
            text.finish(records);
        }
    }

    /** A spreadsheet's error is plain text in the ledger, and must not become a text column's value. */
    private static void markErrors(Records records, int row, StoredReject origin) {
        for (Problem problem : origin.problems()) {
            for (int field = 0; problem.reason().equals(Cell.ERROR_REASON) && field < records.cells.length; field++) {
                if (records.text(records.cells[field][row]).equals(problem.value())) {
                    records.cells[field][row] |= Cell.ERROR;
                }
            }
        }
    }

    @Override
    public byte[] raw(Records records, int row) {
        return records.origins.get(row).raw().getBytes(UTF_8);
    }

    @Override
    public ReturnFormat returnFormat() {
        throw new LoadException(
                "a replay's rejects stay in the ledger; leave out --rejects-file, and use \"tableload rejects export\"");
    }
}

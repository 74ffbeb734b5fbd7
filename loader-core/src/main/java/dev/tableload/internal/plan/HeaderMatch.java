package dev.tableload.internal.plan;

import dev.tableload.internal.convert.infer.Inference;
import dev.tableload.internal.source.RecordSource;
import dev.tableload.internal.source.Shape;
import dev.tableload.internal.table.Column;
import dev.tableload.internal.table.Table;
import dev.tableload.internal.text.Names;
import dev.tableload.internal.text.Values;
import dev.tableload.row.LoadException;
import dev.tableload.schema.FieldDef;
import dev.tableload.spec.LoadSpec;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Which field of a source supplies which column. */
final class HeaderMatch {
    private final String source;
    private final List<String> headers;
    private final Table table;
    private final boolean keyed;
    private final Map<String, Integer> fields = new HashMap<>();
    private final BitSet accounted = new BitSet();
    private final BitSet passedOver = new BitSet();
    private final List<String> warnings = new ArrayList<>();

    HeaderMatch(RecordSource records, Table table, Overlay overlay, LoadSpec spec) {
        this.source = records.name();
        this.headers = records.shape().headers();
        this.table = table;
        this.keyed = records.shape().is(Shape.Trait.SPARSE);
        // Headers match without their punctuation, so an export's own #id would be taken for the table's id.
        if (Stream.of("#id", "#line", "#problem", "#raw")
                                .filter(headers::contains)
                                .count()
                        > 1
                && !spec.ignored().contains("#id")) {
            throw new LoadException(
                    source
                            + " is an export of rejects; take its edits with \"tableload rejects fix --from\", and then replay them");
        }
        for (int field = 0; field < headers.size(); field++) {
            String header = headers.get(field);
            boolean reached = headers.stream()
                    .anyMatch(pointer -> pointer.startsWith("/") && (pointer + "/").startsWith("/" + header + "/"));
            accounted.set(
                    field,
                    reached
                            || header.equals(Shape.PROBLEM)
                            || (!spec.reading().fields().isEmpty() && header.matches("-(#\\d+)?")));
        }
        // A file among many may well lack a field that is to be ignored.
        spec.ignored().forEach(header -> candidates(header).forEach(accounted::set));
        spec.mappings().forEach((column, choices) -> {
            int field = choices.stream()
                    .mapToInt(this::field)
                    .filter(place -> place >= 0)
                    .reduce(-1, (earlier, later) -> later);
            if (field < 0) {
                throw new LoadException(source + ": --map names the header \"" + String.join("\" or \"", choices)
                        + "\", which is not there" + Names.hint(choices.get(0), headers));
            }
            bind(column(column, "--map").name(), field);
            choices.stream().mapToInt(this::field).filter(place -> place >= 0).forEach(passedOver::set);
        });
        overlay.fields().forEach((column, def) -> {
            int field = def.position() != null ? def.position() - 1 : def.header() != null ? field(def.header()) : -1;
            if (field >= 0 && field < headers.size() && !fields.containsKey(column)) {
                bind(column, field);
            }
        });
        if (records.shape().is(Shape.Trait.POSITIONAL)) {
            matchByPosition();
        } else {
            matchByName();
        }
    }

    Column column(String name, String place) {
        int found = Names.find(name, table.columnNames());
        if (found < 0) {
            throw new LoadException(place + ": " + table.label() + " has no column \"" + name + "\""
                    + Names.hint(name, table.columnNames()));
        }
        return table.columns().get(found);
    }

    private List<Integer> candidates(String header) {
        int position = header.matches("#\\d{1,4}") ? Integer.parseInt(header.substring(1)) : 0;
        return position >= 1 && position <= headers.size()
                ? List.of(position - 1)
                : Names.matches(header, headers).stream()
                        .filter(field -> !headers.get(field).equals(Shape.PROBLEM))
                        .toList();
    }

    /** The place of a header, or of a position such as {@code #4}; else -1. */
    int field(String header) {
        List<Integer> found = candidates(header);
        return found.size() > 1 ? Names.find(header, headers) : found.isEmpty() ? -1 : found.get(0);
    }

    /** The field that supplies a column, or -1. */
    int fieldOf(String column) {
        return fields.getOrDefault(column, -1);
    }

    /** The field that supplies the column of this name, else the one that has it as its header; or -1. */
    int fieldNamed(String name) {
        int column = Names.find(name, table.columnNames());
        return column >= 0 && fieldOf(table.columnNames().get(column)) >= 0
                ? fieldOf(table.columnNames().get(column))
                : field(name);
    }

    /** Takes a column's field from it, for a step to read in place of the column. */
    void detach(String column) {
        fields.remove(column);
    }

    /** Notes that a step reads a field. */
    void account(int field) {
        accounted.set(field);
    }

    private void bind(String column, int field) {
        accounted.set(field);
        if (table.column(column).generated() == null) {
            fields.put(column, field);
        } else {
            warnings.add("\"" + headers.get(field) + "\" is left out, because the database computes " + column);
        }
    }

    private List<Integer> freeFields() {
        return IntStream.range(0, headers.size())
                .filter(field -> !accounted.get(field))
                .boxed()
                .toList();
    }

    private List<String> freeColumns() {
        return table.columns().stream()
                .filter(column -> column.generated() == null && !fields.containsKey(column.name()))
                .map(Column::name)
                .toList();
    }

    private void matchByPosition() {
        List<Integer> free = freeFields();
        List<String> columns = freeColumns();
        if (free.size() == columns.size()) {
            IntStream.range(0, free.size()).forEach(i -> bind(columns.get(i), free.get(i)));
        } else if (fields.isEmpty()) {
            throw new LoadException(source + " has " + Values.count(free.size(), "field") + " and no header, but "
                    + table.label() + " has " + Values.count(columns.size(), "column")
                    + "; name the fields in order with --fields");
        }
    }

    private void matchByName() {
        List<String> names = table.columnNames();
        List<String> own =
                headers.stream().filter(header -> !header.equals(Shape.PROBLEM)).toList();
        if (accounted.previousSetBit(own.size() - 1) < 0
                && !names.equals(own)
                && names.equals(Inference.columnNames(own))) {
            // The table was created from such a file, so blank, repeated and very long headers have their columns too.
            IntStream.range(0, names.size()).forEach(i -> bind(names.get(i), i));
            return;
        }
        Set<String> taken = new HashSet<>(fields.keySet());
        for (int field : freeFields()) {
            if (names.contains(headers.get(field)) && taken.add(headers.get(field))) {
                bind(headers.get(field), field);
            }
        }
        Map<String, List<String>> folded =
                names.stream().filter(name -> !taken.contains(name)).collect(Collectors.groupingBy(Names::fold));
        for (int field : freeFields()) {
            String header = headers.get(field);
            List<String> found =
                    folded.getOrDefault(Names.fold(header.matches("#\\d+") ? "column" + header : header), List.of());
            if (found.size() > 1) {
                throw new LoadException(source + ": header \"" + header + "\" could mean \"" + found.get(0) + "\" or \""
                        + found.get(1) + "\"; choose with --map");
            }
            if (found.size() == 1 && fields.containsKey(found.get(0))) {
                throw twice(found.get(0), fieldOf(found.get(0)), field);
            }
            found.forEach(column -> bind(column, field));
        }
        for (int field : freeFields()) {
            int first = headers.indexOf(headers.get(field).replaceFirst("(?<=.)#" + (field + 1) + "$", ""));
            for (Map.Entry<String, Integer> bound : fields.entrySet()) {
                if (bound.getValue() == first) {
                    throw twice(bound.getKey(), first, field);
                }
            }
        }
    }

    private LoadException twice(String column, int first, int second) {
        return new LoadException(
                source + ": fields " + (first + 1) + " and " + (second + 1) + " are both headed for the column "
                        + column + "; leave one out with --ignore '#" + (second + 1) + "', or name them with --fields");
    }

    /** Refuses a field that nothing uses, unless it cannot be a misspelling. Gives the warnings. */
    List<String> finish(Set<String> computed, boolean extrasAllowed) {
        List<String> open = freeColumns().stream()
                .filter(column -> !computed.contains(column))
                .toList();
        for (int field : freeFields()) {
            String header = headers.get(field);
            boolean near = Names.near(header, open).isPresent();
            if (!open.isEmpty() && (near || !extrasAllowed)) {
                // Nothing but a number could go into a column that the database numbers.
                List<String> likely = open.stream()
                        .filter(name -> near
                                || !(table.column(name).drawsFromSequence()
                                        || table.column(name).identity() != FieldDef.Identity.NONE))
                        .toList();
                if (likely.isEmpty()) {
                    throw new LoadException(source + ": header \"" + header + "\" matches no column of " + table.label()
                            + ". Use --ignore " + Names.typed(header) + ", or add a column for it");
                }
                String column = Names.nearest(header, likely).orElseThrow();
                throw new LoadException(source + ": header \"" + header + "\" matches no column of " + table.label()
                        + (near ? "; did you mean \"" + column + "\"?" : "; the nearest is \"" + column + "\".")
                        + " Use --map " + Names.typed(column + "=" + header) + " or --ignore " + Names.typed(header)
                        + (keyed
                                ? "; a nested value is reached by its path, as in --map "
                                        + Names.typed(column + "=/outer/inner")
                                : fields.isEmpty()
                                        ? "; or, if that line is not a header, --no-header, --skip or --delimiter"
                                        : ""));
            }
            warnings.add("\"" + header
                    + (passedOver.get(field)
                            ? "\" is left out, because a later --map names another header for its column"
                            : "\" matches no column of " + table.label() + ", and is left out"));
        }
        return warnings;
    }
}

package dev.tableload.internal.plan;

import dev.tableload.internal.convert.Converter;
import dev.tableload.internal.convert.Spelling;
import dev.tableload.internal.convert.StoredForm;
import dev.tableload.internal.convert.pattern.Patterns;
import dev.tableload.internal.expr.Expr;
import dev.tableload.internal.expr.RowFailure;
import dev.tableload.internal.source.RecordSource;
import dev.tableload.internal.step.RowView;
import dev.tableload.internal.step.Slot;
import dev.tableload.internal.table.Table;
import dev.tableload.internal.text.Names;
import dev.tableload.schema.DataType;
import dev.tableload.schema.FieldType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The values that one source's rows have: the table's columns first, then the fields that only steps read. */
final class Slots {
    final List<Slot> all = new ArrayList<>();
    /** The slots that steps write, in addition to those that fields supply. */
    final Set<Slot> written = new HashSet<>();

    /** Whether a step reads a field's text as a number or a date, and so depends on how this one source spells those. */
    boolean usesSpelling;

    private final RecordSource source;
    private final Table table;
    private final HeaderMatch match;
    private final Spelling spelling;
    private final Map<Integer, Slot> unstored = new TreeMap<>();

    Slots(RecordSource source, Table table, HeaderMatch match, Spelling spelling) {
        this.source = source;
        this.table = table;
        this.match = match;
        this.spelling = spelling;
        table.columns().forEach(column -> add(column.name(), column.type(), column.form()));
    }

    private Slot add(String name, DataType type, StoredForm form) {
        Slot slot = new Slot(all.size(), name, type, form, form.converter(type, spelling.plain()));
        all.add(slot);
        return slot;
    }

    boolean isColumn(Slot slot) {
        return slot.index() < table.columns().size();
    }

    boolean isNotNull(Slot slot) {
        return isColumn(slot) && table.columns().get(slot.index()).notNull();
    }

    /** The field that a slot is read from, or -1. */
    int fieldOf(Slot slot) {
        return isColumn(slot)
                ? match.fieldOf(slot.name())
                : source.shape().headers().indexOf(slot.name());
    }

    boolean isSupplied(Slot slot) {
        return fieldOf(slot) >= 0 || written.contains(slot);
    }

    /** By a column's name, else by a header. */
    Slot named(String name) {
        int column = Names.find(name, table.columnNames());
        int field = column >= 0 ? -1 : match.field(name);
        if (column < 0 && field < 0) {
            throw new RowFailure("there is no field \"" + name + "\""
                    + Names.hint(
                            name,
                            Stream.concat(table.columnNames().stream(), source.shape().headers().stream())
                                    .distinct()
                                    .toList()));
        }
        if (field >= 0) {
            match.account(field);
        }
        return column >= 0 ? all.get(column) : ofField(field);
    }

    private Slot ofField(int field) {
        String header = source.shape().headers().get(field);
        return all.stream()
                .filter(slot -> isColumn(slot) && fieldOf(slot) == field)
                .findFirst()
                .orElseGet(() -> unstored.computeIfAbsent(
                        field,
                        key -> add(
                                header,
                                source.shape().types().getOrDefault(header, DataType.of(FieldType.STRING)),
                                StoredForm.Plain.FORM)));
    }

    /**
     * A slot for a lookup to read. Its field may be headed like the column that the lookup fills, as a country's code is for a
     * country's id.
     */
    Slot readFor(Slot filled, String name) {
        int field = match.fieldNamed(name);
        if (field >= 0 && (field == fieldOf(filled) || named(name).equals(filled))) {
            match.account(field);
            match.detach(filled.name());
            return ofField(field);
        }
        return read(name);
    }

    /** What reads a slot's values as a type that is known only later. */
    Function<DataType, Converter> converters(Slot slot) {
        Function<DataType, Converter> local = expr(slot).untyped();
        usesSpelling |= local != null;
        Map<DataType, Converter> made = new ConcurrentHashMap<>();
        return type ->
                made.computeIfAbsent(type, local != null ? local : plain -> Converter.of(plain, spelling.plain()));
    }

    /** A slot for a step to read; one that is sure to be missing in every row is a mistake. */
    Slot read(String name) {
        Slot slot = named(name);
        if (!isSupplied(slot)) {
            throw new RowFailure(
                    source.name() + " has no field for the column " + slot.name() + ", and no earlier step sets it");
        }
        return slot;
    }

    Slot write(String name) {
        Slot slot = named(name);
        if (isColumn(slot) && table.columns().get(slot.index()).generated() != null) {
            throw new RowFailure("the database computes " + slot.name());
        }
        written.add(slot);
        return slot;
    }

    Expr expr(Slot slot) {
        boolean untyped = !isColumn(slot) && !source.shape().types().containsKey(slot.name());
        return Expr.field(slot.index(), slot.type().kind(), untyped ? type -> localConverter(slot, type) : null);
    }

    private Converter localConverter(Slot slot, DataType type) {
        usesSpelling = true;
        return Patterns.forField(fieldOf(slot), slot.name(), type, StoredForm.Plain.FORM, null, spelling);
    }

    /** Gives every field a slot, because Java code may ask for any. */
    void addAllFields() {
        IntStream.range(0, source.shape().headers().size()).forEach(this::ofField);
    }

    RowView.Columns view(Predicate<Slot> shown) {
        Map<String, Slot> named = new LinkedHashMap<>();
        all.stream().filter(shown).forEach(slot -> named.putIfAbsent(slot.name(), slot));
        all.stream()
                .filter(slot -> shown.test(slot) && fieldOf(slot) >= 0)
                .forEach(slot -> named.putIfAbsent(source.shape().headers().get(fieldOf(slot)), slot));
        return new RowView.Columns(named, written);
    }
}

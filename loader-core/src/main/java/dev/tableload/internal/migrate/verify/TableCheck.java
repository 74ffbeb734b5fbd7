package dev.tableload.internal.migrate.verify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tableload.internal.batch.Bytes;
import dev.tableload.internal.batch.Cell;
import dev.tableload.internal.batch.PackedRows;
import dev.tableload.internal.config.Node;
import dev.tableload.internal.dialect.Exporter;
import dev.tableload.internal.ledger.store.Copies;
import dev.tableload.internal.ledger.store.LedgerSchema;
import dev.tableload.internal.ledger.store.RejectPages;
import dev.tableload.internal.ledger.store.Rejects;
import dev.tableload.internal.ledger.store.StoredSpec;
import dev.tableload.internal.migrate.SourceSchema;
import dev.tableload.internal.migrate.TableQuery;
import dev.tableload.internal.query.RowLines;
import dev.tableload.internal.query.Snapshot;
import dev.tableload.internal.table.Column;
import dev.tableload.internal.table.Key;
import dev.tableload.internal.table.Table;
import dev.tableload.internal.text.Names;
import dev.tableload.report.ColumnChanges;
import dev.tableload.report.LoadRecord;
import dev.tableload.report.RejectQuery;
import dev.tableload.report.Verification;
import dev.tableload.row.Reject;
import dev.tableload.schema.FieldType;
import dev.tableload.spec.LoadSpec;
import dev.tableload.spec.Step;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compares one table with its copy.
 *
 * @param copy the ledger's record of it; without one, columns are matched by name and no rule applies
 */
record TableCheck(SourceSchema schema, Table source, Table target, Copies.@Nullable Copy copy, LedgerSchema ledger) {
    private record Pair(Column source, Column target) {}

    Verification.Table run(Snapshot sources, Snapshot targets) {
        LoadSpec spec = copy == null ? LoadSpec.from(List.of()).build() : copy.spec();
        List<String> notes = new ArrayList<>();
        List<String> lacking = new ArrayList<>();
        List<Pair> pairs = pairs(spec, notes, lacking);
        List<String> key = source.primaryKey()
                .map(Key::columns)
                .filter(columns ->
                        pairs.stream().map(pair -> pair.source.name()).toList().containsAll(columns))
                .orElse(List.of());
        pairs.sort(Comparator.comparing(pair -> !key.contains(pair.source.name())));

        Optional<Node> record =
                Optional.ofNullable(copy).map(known -> known.source().get(Copies.RECORD));
        Map<String, Exporter.Rule> rules = new HashMap<>();
        record.flatMap(known -> known.find("rules"))
                .ifPresent(stored ->
                        stored.map().forEach((column, rule) -> rules.put(column, rule.choice(Exporter.Rule.class))));
        String where = record.map(known -> known.text("where")).orElse(null);
        Optional.ofNullable(where).ifPresent(condition -> notes.add("only the rows where " + condition));
        TableQuery left = TableQuery.of(
                sources.dialect(),
                source.columns(),
                rules,
                sources.read(session -> schema.rows(session, source, where)));
        TableQuery right = TableQuery.of(
                targets.dialect(),
                target.columns(),
                Map.of(),
                targets.read(session -> targets.dialect().exporter().from(session, target)));

        BiFunction<Boolean, List<String>, RowSpeller> spellers = (ofSource, headers) -> new RowSpeller(
                pairs.stream()
                        .map(pair -> new RowSpeller.Part(
                                headers.indexOf((ofSource ? pair.source : pair.target).name()),
                                Spellings.of(
                                        left.fields()
                                                .get(left.names().indexOf(pair.source.name()))
                                                .type(),
                                        right.fields()
                                                .get(right.names().indexOf(pair.target.name()))
                                                .type(),
                                        ofSource),
                                ofSource ? spec.conversion().nulls() : List.of()))
                        .toList(),
                key.size());
        List<Comparison.Rows> all = new ArrayList<>(List.of(
                new Comparison.Rows(1, spellers.apply(true, left.names()), reader(sources, left)),
                new Comparison.Rows(-1, spellers.apply(false, right.names()), reader(targets, right))));
        long rejects = 0;
        for (LoadRecord load : copy == null ? List.<LoadRecord>of() : copy.all()) {
            // Orphans were taken from the target's table, and have its spelling.
            boolean ofSource = load.id() == requireNonNull(copy).load().id();
            List<String> headers = new StoredSpec(load).source(load.source()).headers();
            if (load.counts().rejected() + load.counts().filtered() > 0
                    && pairs.stream()
                            .allMatch(pair -> headers.contains((ofSource ? pair.source : pair.target).name()))) {
                RejectQuery open = RejectQuery.open().withLoad(load.id());
                all.add(new Comparison.Rows(
                        -1, spellers.apply(ofSource, headers), action -> readRejects(open, headers.size(), action)));
                rejects += ledger.with(session -> session.rejects().count(open.withKind(Reject.Kind.REJECTED)));
            }
        }
        Comparison comparison =
                new Comparison(pairs.stream().map(pair -> pair.source.name()).toList(), key.size(), all);
        lacking.addAll(comparison.differences());
        return new Verification.Table(
                schema.nameOf(source), comparison.counts.get(0), comparison.counts.get(1), rejects, lacking, notes);
    }

    private List<Pair> pairs(LoadSpec spec, List<String> notes, List<String> lacking) {
        List<Pair> pairs = new ArrayList<>();
        for (Column column : source.columns()) {
            String name = spec.mappings().entrySet().stream()
                    .filter(mapping -> mapping.getValue()
                            .get(mapping.getValue().size() - 1)
                            .equals(column.name()))
                    .map(Map.Entry::getKey)
                    .findFirst()
                    .orElse(column.name());
            int place = Names.find(name, target.columnNames());
            Column there = place < 0 ? null : target.columns().get(place);
            if (Names.find(column.name(), spec.ignored()) >= 0 && (there == null || there.generated() == null)) {
                notes.add(column.name() + " is not compared, because it was ignored");
            } else if (there == null) {
                lacking.add("the target has no column for " + column.name());
            } else {
                whyChanged(spec, column, there)
                        .ifPresentOrElse(
                                reason -> notes.add(column.name() + " is not compared, because " + reason),
                                () -> pairs.add(new Pair(column, there)));
            }
        }
        return pairs;
    }

    /** What only the engine itself could work out again. */
    private Optional<String> whyChanged(LoadSpec spec, Column from, Column to) {
        Predicate<Stream<String>> among =
                names -> names.anyMatch(name -> Names.fold(name).equals(Names.fold(to.name())));
        if (among.test(spec.steps().stream()
                .flatMap(step -> Stream.ofNullable(
                        step instanceof Step.Compute compute
                                ? compute.column()
                                : step instanceof Step.Lookup lookup
                                        ? lookup.column()
                                        : step instanceof Step.Clean clean ? clean.column() : null)))) {
            return Optional.of("a step sets it");
        }
        if (copy != null
                && among.test(copy.load().changes().stream()
                        .filter(changes -> changes.filled() + changes.rounded() > 0)
                        .map(ColumnChanges::column))) {
            return Optional.of("some of its values were filled or rounded");
        }
        boolean zoned = !spec.conversion().zone().normalized().equals(ZoneOffset.UTC)
                && to.type().kind().hasDate()
                && (from.type().kind() == FieldType.INSTANT) != (to.type().kind() == FieldType.INSTANT);
        return zoned || among.test(spec.conversion().patterns().keySet().stream())
                ? Optional.of("it was read by a pattern or in a zone")
                : Optional.empty();
    }

    private static Consumer<BiConsumer<Bytes, long[]>> reader(Snapshot snapshot, TableQuery query) {
        return action -> snapshot.read(session -> {
            query.forEachRow(snapshot.dialect(), session, action);
            return true;
        });
    }

    /** By their text, which a fix leaves as the source had it. */
    private void readRejects(RejectQuery query, int width, BiConsumer<Bytes, long[]> action) {
        PackedRows rows =
                new PackedRows(block -> PackedRows.forEachRow(block, width, cells -> action.accept(block, cells)));
        RejectPages pages =
                ledger.with(session -> new RejectPages(session.rejects().matching(query), false));
        Supplier<List<Rejects.Entry>> next = () -> ledger.with(session -> pages.next(session.rejects(), 1000));
        for (List<Rejects.Entry> page = next.get(); !page.isEmpty(); page = next.get()) {
            for (Rejects.Entry entry : page) {
                byte[] exact = entry.stored().rawBytes();
                List<@Nullable String> values =
                        RowLines.read(exact == null ? entry.stored().raw() : new String(exact, UTF_8));
                IntStream.range(0, width)
                        .forEach(field -> rows.add(Cell.QUOTED, field < values.size() ? values.get(field) : null));
                rows.endRow();
            }
        }
        rows.flush();
    }
}

package dev.tableload.internal.engine.planning;

import static java.util.Objects.requireNonNullElse;

import dev.tableload.internal.database.TableFinder;
import dev.tableload.internal.dialect.Dialect;
import dev.tableload.internal.jdbc.Session;
import dev.tableload.internal.ledger.admission.History;
import dev.tableload.internal.ledger.store.Origin;
import dev.tableload.internal.ledger.store.StoredSpec;
import dev.tableload.internal.plan.PlannedSource;
import dev.tableload.internal.plan.SourcePlan;
import dev.tableload.internal.plan.TablePlan;
import dev.tableload.internal.source.Dataset;
import dev.tableload.internal.source.ExpectedHeaders;
import dev.tableload.internal.source.RecordSource;
import dev.tableload.internal.source.Shape;
import dev.tableload.internal.step.Plugins;
import dev.tableload.internal.table.Table;
import dev.tableload.internal.table.TableName;
import dev.tableload.schema.EntityDef;
import dev.tableload.spec.LoadSpec;
import dev.tableload.spec.Step;
import dev.tableload.spec.Writing;
import dev.tableload.spi.Format;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A load with its table and a plan for each source. Making one writes nothing, and finds every mistake that shows before the
 * first row.
 *
 * @param plugins this attempt's own, so that processors start afresh
 * @param toCreate the schema of a table that did not exist when the load was planned
 */
public record PlannedLoad(
        LoadSpec spec,
        Dataset dataset,
        Plugins plugins,
        Table table,
        @Nullable EntityDef toCreate,
        List<PlannedSource> sources,
        List<String> warnings) {
    /** Takes the rules from the table; without a database, from the spec's schema, else from the values themselves. */
    public static PlannedLoad of(
            LoadSpec spec, Dataset dataset, Plugins plugins, @Nullable TableFinder tables, UnaryOperator<Table> view) {
        Function<ExpectedHeaders, List<RecordSource>> open =
                headers -> dataset.open(headers, () -> plugins.all(Format.class));
        String label = requireNonNullElse(
                spec.table(),
                spec.entity() == null
                        ? dataset.tableNames().get(0)
                        : spec.entity().name());
        ResolvedTarget target = tables == null
                ? ResolvedTarget.virtual(new TableName("", label), label, spec, open, plugins, null)
                : ResolvedTarget.in(tables, spec, dataset, open, plugins);
        PlannedLoad load = new PlannedLoad(
                        spec, dataset, plugins, target.table(), target.toCreate(), List.of(), target.warnings())
                .plan(view.apply(target.table()), target.sources(), tables);
        new Expectations(load).requireWellFormed();
        return load;
    }

    /** The same load, against the table as it is now. */
    public PlannedLoad replan(Table current, TableFinder tables) {
        return plan(current, sources.stream().map(source -> source.source).toList(), tables);
    }

    private PlannedLoad plan(Table current, List<RecordSource> opened, @Nullable TableFinder tables) {
        TablePlan plan = new TablePlan(current, plugins, tables == null ? Map.of() : tables.constantDefaults(current));
        return new PlannedLoad(
                spec,
                dataset,
                plugins,
                current,
                toCreate,
                opened.stream()
                        .map(source -> plan.plan(source, dataset.settingsFor(source, spec)))
                        .toList(),
                warnings);
    }

    /** The same load with only some of its sources. */
    public PlannedLoad only(Predicate<String> names) {
        return new PlannedLoad(
                spec,
                dataset,
                plugins,
                table,
                toCreate,
                sources.stream().filter(source -> names.test(source.name())).toList(),
                warnings);
    }

    /** Whether all its sources were written by {@code --rejects-file}. */
    public boolean readsRejectsFile() {
        return sources.stream()
                .allMatch(source -> source.source.shape().headers().contains(Shape.PROBLEM));
    }

    /** The lookups of all its sources. */
    public List<Step.Lookup> lookups() {
        return sources.stream()
                .flatMap(source -> source.plan.spec().steps(Step.Lookup.class).stream())
                .distinct()
                .toList();
    }

    /** Whether it copies a table for a migration. */
    public boolean isWholeTable() {
        return sources.get(0).source.shape().is(Shape.Trait.WHOLE_TABLE);
    }

    /** Whether it is one part of a load that several processes make. */
    public boolean isPart() {
        return sources.get(0).source.shape().is(Shape.Trait.PART);
    }

    public Writing writing() {
        return spec.writing();
    }

    /** Whether its records may go through their plans a second time, at least so freely. */
    public boolean canRepeat(SourcePlan.Repeat how) {
        return sources.stream().allMatch(source -> source.plan.repeat().compareTo(how) <= 0);
    }

    /** Its sources for the ledger. Of a fingerprint, a beginning will do if that is {@code enough}. */
    public List<Origin> origins(Predicate<String> enough) {
        return sources.stream()
                .map(source -> new Origin(
                        source.name(),
                        dataset.fingerprint(source.source)
                                .map(known -> enough.test(known.beginning()) ? known.beginning() : known.whole())
                                .orElse(""),
                        source.firstRecord()))
                .toList();
    }

    /** The settings for the ledger, with what has been found out about each source so far. */
    public String storedSpec() {
        return StoredSpec.write(
                spec,
                table.name(),
                sources.stream()
                        .map(source ->
                                StoredSpec.describe(source.source, source.spelling, source.habits(), source.headers()))
                        .toList());
    }

    /** The table as the session sees it now. */
    public History.View view(Session session, Dialect dialect) {
        TableFinder tables = new TableFinder(session, dialect);
        if (table.is(Table.Trait.VIRTUAL)) {
            return new History.View(
                    table.label(),
                    null,
                    tables.find(table.name().exact()).isPresent() && tables.hasRows(table.name()),
                    false);
        }
        if (!table.is(Table.Trait.HIDES_ROWS)) {
            // A user who may only insert cannot look.
            Optional<Boolean> hasRows = session.attemptQuery(() -> tables.hasRows(table.name()));
            return new History.View(table.label(), null, hasRows.orElse(true), hasRows.isEmpty());
        }
        return new History.View(
                table.label(),
                dialect.catalog().viewpoint(session, table).orElse(null),
                session.attemptQuery(() -> tables.hasRows(table.name())).orElse(true),
                true);
    }
}

package dev.tableload.internal.engine.planning;

import static java.util.Objects.requireNonNull;

import dev.tableload.internal.convert.infer.Inference;
import dev.tableload.internal.database.TableFinder;
import dev.tableload.internal.ddl.SchemaNames;
import dev.tableload.internal.dialect.Ddl;
import dev.tableload.internal.plan.CleanedSource;
import dev.tableload.internal.plan.TablePlan;
import dev.tableload.internal.source.Dataset;
import dev.tableload.internal.source.ExpectedHeaders;
import dev.tableload.internal.source.RecordSource;
import dev.tableload.internal.step.Plugins;
import dev.tableload.internal.table.Table;
import dev.tableload.internal.table.TableName;
import dev.tableload.internal.table.VirtualTables;
import dev.tableload.row.LoadException;
import dev.tableload.schema.EntityDef;
import dev.tableload.spec.LoadSpec;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A load's sources, opened, and the table that they are for.
 *
 * @param toCreate the schema of a table that does not exist yet
 */
record ResolvedTarget(
        Table table, List<RecordSource> sources, @Nullable EntityDef toCreate, List<String> warnings) {
    /** The table that a spec names, else its entity, else its files. */
    private static String tableName(LoadSpec spec, Dataset dataset) {
        if (spec.table() != null || spec.entity() != null) {
            return spec.table() != null ? spec.table() : SchemaNames.tableOf(requireNonNull(spec.entity()));
        }
        List<String> names = dataset.tableNames();
        if (names.size() > 1 || names.get(0).equals("-")) {
            throw new LoadException("which table is this for? Name it with --table"
                    + (names.size() > 1
                            ? ", or give the folder to \"tableload run\" to load each file into its own"
                            : ""));
        }
        return names.get(0).replaceAll("[.\"]", "_");
    }

    /** For the table in the database, or the one that will be created there. */
    static ResolvedTarget in(
            TableFinder tables,
            LoadSpec spec,
            Dataset dataset,
            Function<ExpectedHeaders, List<RecordSource>> open,
            Plugins plugins) {
        String name = tableName(spec, dataset);
        Optional<TableName> found = tables.find(name);
        if (found.isPresent()) {
            Table table = tables.dialect().catalog().describe(tables.session(), found.get());
            return new ResolvedTarget(table, open.apply(TablePlan.expectedHeaders(table, spec)), null, List.of());
        }
        if (!spec.writing().create()) {
            throw tables.missing(name, dataset.missingTableRemedy());
        }
        TableName created = tables.nameToCreate(name);
        return virtual(
                created,
                tables.dialect().label(created),
                spec,
                open,
                plugins,
                tables.dialect().ddl());
    }

    /** For a table that exists only as a schema: the spec's, else one inferred from the sources. */
    static ResolvedTarget virtual(
            TableName name,
            String label,
            LoadSpec spec,
            Function<ExpectedHeaders, List<RecordSource>> open,
            Plugins plugins,
            @Nullable Ddl creator) {
        EntityDef given = spec.entity();
        if (given != null) {
            Table table = VirtualTables.of(name, label, given, creator != null);
            return new ResolvedTarget(table, open.apply(TablePlan.expectedHeaders(table, spec)), given, List.of());
        }
        List<RecordSource> sources = open.apply(TablePlan.expectedHeaders(null, spec));
        Inference inferred = Inference.of(
                label,
                sources.stream()
                        .map(source -> CleanedSource.of(source, spec, null, plugins))
                        .toList(),
                spec,
                creator == null ? Integer.MAX_VALUE : creator.decimalDigits());
        if (creator != null && !inferred.totals().isEmpty()) {
            throw new LoadException(
                    sources.get(0).name() + ": "
                            + String.join("; ", inferred.totals()).replace(" is text; it", "")
                            + ". Give --skip-footer 1 if that row is a total, or --null if the value means missing; to make the column text, write a schema with \"tableload schema from-file\"");
        }
        return new ResolvedTarget(
                VirtualTables.of(name, label, inferred.entity(), true),
                sources,
                inferred.entity(),
                Stream.concat(inferred.doubts().stream(), inferred.totals().stream())
                        .map(doubt -> sources.get(0).name() + ": " + doubt + "; " + Inference.REMEDY)
                        .toList());
    }
}

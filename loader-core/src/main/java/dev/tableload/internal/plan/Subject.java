package dev.tableload.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.tableload.internal.convert.Inference;
import dev.tableload.internal.db.Catalog;
import dev.tableload.internal.db.Ddl;
import dev.tableload.internal.db.Table;
import dev.tableload.internal.db.TableName;
import dev.tableload.internal.read.Input;
import dev.tableload.internal.read.RecordSource;
import dev.tableload.internal.read.Wanted;
import dev.tableload.row.LoadException;
import dev.tableload.schema.EntityDef;
import dev.tableload.spec.LoadSpec;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A load's sources, opened, and the table that they are for.
 *
 * @param toCreate the schema of a table that does not exist yet
 */
public record Subject(
        Table table, List<RecordSource> sources, @Nullable EntityDef toCreate, List<String> warnings) {
    /** The table that a spec names, else its entity, else its files. */
    public static String tableName(LoadSpec spec, List<Input> inputs) {
        if (spec.table() != null || spec.entity() != null) {
            return spec.table() != null
                    ? spec.table()
                    : requireNonNull(spec.entity()).name();
        }
        List<String> names = inputs.stream().map(Input::baseName).distinct().toList();
        if (names.size() > 1 || names.get(0).equals("-")) {
            throw new LoadException("which table is this for? Name it with --table"
                    + (names.size() > 1
                            ? ", or give the folder to \"tableload run\" to load each file into its own"
                            : ""));
        }
        return names.get(0).replaceAll("[.\"]", "_");
    }

    /** For the table in the database, or the one that will be created there. */
    public static Subject in(
            Catalog catalog, LoadSpec spec, List<Input> inputs, Function<Wanted, List<RecordSource>> open) {
        String name = tableName(spec, inputs);
        Optional<TableName> found = catalog.find(name);
        if (found.isPresent()) {
            Table table = catalog.dialect().describe(catalog.session(), found.get());
            return new Subject(table, open.apply(Planner.wanted(table, spec)), null, List.of());
        }
        if (!spec.writing().create()) {
            throw catalog.missing(name, "Name it with --table, or give --create to make it");
        }
        TableName created = catalog.nameToCreate(name);
        Subject subject = virtual(created, Catalog.label(catalog.dialect(), created), spec, open, true);
        if (!subject.warnings.isEmpty()) {
            throw new LoadException(String.join("\n", subject.warnings)
                    + "; to make such a column text, write a schema with \"tableload schema from-file\"");
        }
        return subject;
    }

    /** For a table that exists only as a schema: the spec's, else one inferred from the sources. */
    public static Subject virtual(
            TableName name, String label, LoadSpec spec, Function<Wanted, List<RecordSource>> open, boolean snakeCase) {
        EntityDef given = spec.entity();
        if (given != null) {
            Table table = Ddl.virtualTable(name, label, given, snakeCase);
            return new Subject(table, open.apply(Planner.wanted(table, spec)), given, List.of());
        }
        List<RecordSource> sources = open.apply(Planner.wanted(null, spec));
        Inference inferred = Inference.of(label, sources, spec);
        return new Subject(
                Ddl.virtualTable(name, label, inferred.entity(), true),
                sources,
                inferred.entity(),
                inferred.doubts().stream()
                        .map(doubt -> sources.get(0).name() + ": " + doubt + "; " + Inference.REMEDY)
                        .toList());
    }
}

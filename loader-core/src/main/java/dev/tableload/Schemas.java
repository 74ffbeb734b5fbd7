package dev.tableload;

import dev.tableload.internal.config.Documents;
import dev.tableload.internal.config.SchemaFormat;
import dev.tableload.internal.convert.infer.Inference;
import dev.tableload.internal.ddl.CreateSchema;
import dev.tableload.internal.dialect.Dialects;
import dev.tableload.internal.engine.Preview;
import dev.tableload.internal.ledger.store.LedgerScript;
import dev.tableload.internal.text.Names;
import dev.tableload.schema.EntityDef;
import dev.tableload.schema.SchemaDef;
import dev.tableload.spec.LoadSpec;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Schemas to and from files and SQL. */
public final class Schemas {
    /**
     * How a schema and a table differ.
     *
     * @param conflicts what would stop a load
     * @param differences what would not
     */
    public record Comparison(List<String> conflicts, List<String> differences) {}

    private Schemas() {}

    /** Reads XML or JSON if the file's name says so, else YAML. */
    public static SchemaDef read(Path file) {
        return SchemaFormat.read(file);
    }

    public static String toYaml(SchemaDef schema) {
        return Documents.toYaml(SchemaFormat.write(schema));
    }

    /** The schema that {@code create} would give a spec's sources. Columns that are text for a few values' sake go to {@code doubts}. */
    public static SchemaDef infer(LoadSpec spec, Consumer<String> doubts) {
        Inference inferred = Preview.infer(spec);
        Stream.concat(inferred.doubts().stream(), inferred.totals().stream())
                .forEach(doubt -> doubts.accept(doubt + "; " + Inference.REMEDY));
        inferred.markers()
                .forEach(marker -> doubts.accept("the types take \"" + marker
                        + "\" for a missing value; to load with this schema, give --null " + Names.typed(marker)));
        return SchemaDef.of(inferred.entity());
    }

    /**
     * {@code CREATE TABLE}, and any {@code CREATE INDEX}, for {@code postgresql}, {@code h2}, {@code mariadb}, {@code mysql}, {@code sqlite} or {@code standard}, or for the
     * database of a URL. It does not connect. What that database cannot have is named in comments.
     */
    public static String ddl(EntityDef entity, String database) {
        return ddl(SchemaDef.of(entity), database);
    }

    /** The same for all of a schema's entities, parents first, with a semicolon between the statements. */
    public static String ddl(SchemaDef schema, String database) {
        return CreateSchema.text(Dialects.named(database), schema.entities());
    }

    /** A script that creates a new ledger in a schema, for an administrator to run. It does what {@code Ledger.init} would. */
    public static String ledgerDdl(String database, String ledgerSchema, List<String> users) {
        return LedgerScript.of(Dialects.named(database), ledgerSchema, users);
    }
}

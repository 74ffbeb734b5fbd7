package dev.tableload;

import static java.util.stream.Collectors.joining;

import dev.tableload.internal.config.Documents;
import dev.tableload.internal.config.SchemaFormat;
import dev.tableload.internal.convert.Inference;
import dev.tableload.internal.db.Database;
import dev.tableload.internal.db.Ddl;
import dev.tableload.internal.db.Dialect;
import dev.tableload.internal.engine.Preview;
import dev.tableload.internal.text.Names;
import dev.tableload.schema.EntityDef;
import dev.tableload.schema.SchemaDef;
import dev.tableload.spec.LoadSpec;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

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
        inferred.doubts().forEach(doubt -> doubts.accept(doubt + "; " + Inference.REMEDY));
        return SchemaDef.of(inferred.entity());
    }

    /** {@code CREATE TABLE} for {@code postgresql}, {@code h2} or {@code mariadb}, or for the database of a URL. It does not connect. */
    public static String ddl(EntityDef entity, String database) {
        Dialect dialect = Database.dialect(database);
        String table = Arrays.stream(entity.name().split("\\.", 2))
                .map(part -> dialect.quote(dialect.fold(Names.snakeCase(part))))
                .collect(joining("."));
        return Ddl.createTable(dialect, table, entity);
    }
}

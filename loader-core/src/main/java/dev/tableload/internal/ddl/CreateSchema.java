package dev.tableload.internal.ddl;

import static java.util.stream.Collectors.joining;

import dev.tableload.internal.dialect.Ddl;
import dev.tableload.internal.dialect.Dialect;
import dev.tableload.internal.text.Names;
import dev.tableload.schema.EntityDef;
import dev.tableload.schema.ForeignKeyDef;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The statements that make several tables, parents first. A foreign key that closes a cycle is added at the end. */
public final class CreateSchema {
    private static final Pattern REFERENCES = Pattern.compile("(?i)\\bREFERENCES\\s+([^\\s(]+)");

    /** An entity, and the quoted name of its table. */
    public record NewTable(String sql, EntityDef entity) {
        public static NewTable of(Dialect dialect, EntityDef entity) {
            return new NewTable(SchemaNames.table(dialect, SchemaNames.tableOf(entity)), entity);
        }
    }

    /** Some statements, and the table that they make; null for those that add a foreign key. */
    public record Step(@Nullable NewTable table, CreateTable.Script script) {}

    private CreateSchema() {}

    public static List<Step> steps(Dialect dialect, List<NewTable> tables) {
        List<Step> creations = new ArrayList<>();
        List<Step> additions = new ArrayList<>();
        for (List<NewTable> left = new ArrayList<>(tables); !left.isEmpty(); ) {
            NewTable next = left.stream()
                    .filter(table -> parents(table.entity).noneMatch(parent -> isToCome(parent, table, left)))
                    .findFirst()
                    .orElse(left.get(0));
            List<ForeignKeyDef> later = next.entity.foreignKeys().stream()
                    .filter(key ->
                            isToCome(key.parent(), next, left) && !dialect.ddl().has(Ddl.Feature.FORWARD_REFERENCES))
                    .toList();
            left.remove(next);
            creations.add(new Step(next, CreateTable.script(dialect, next.sql, next.entity, later)));
            later.forEach(key ->
                    additions.add(new Step(null, CreateTable.addForeignKey(dialect, next.sql, next.entity, key))));
        }
        creations.addAll(additions);
        return creations;
    }

    /** The statements with a semicolon between them, each table's notes above it as comments. */
    public static String text(Dialect dialect, List<EntityDef> entities) {
        return steps(
                        dialect,
                        entities.stream()
                                .map(entity -> NewTable.of(dialect, entity))
                                .toList())
                .stream()
                .map(step -> step.script.notes().stream()
                                .map(note -> "-- " + note + "\n")
                                .collect(joining())
                        + String.join(";\n", step.script.statements()))
                .collect(joining(";\n"));
    }

    /** The tables that an entity refers to, in its own SQL too. */
    private static Stream<String> parents(EntityDef entity) {
        Stream<String> sql = Stream.concat(
                entity.sqlConstraints().stream(),
                entity.fields().stream().map(field -> String.valueOf(field.sql().type())));
        return Stream.concat(
                entity.foreignKeys().stream().map(ForeignKeyDef::parent),
                sql.flatMap(text -> REFERENCES.matcher(text).results().map(found -> found.group(1))));
    }

    private static boolean isToCome(String parent, NewTable child, List<NewTable> left) {
        return left.stream()
                .anyMatch(table -> !table.equals(child) && bare(table.sql).equals(bare(parent)));
    }

    private static String bare(String name) {
        return Names.fold(name.substring(name.lastIndexOf('.') + 1));
    }
}

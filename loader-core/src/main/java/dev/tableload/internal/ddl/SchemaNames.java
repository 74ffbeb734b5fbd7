package dev.tableload.internal.ddl;

import static java.util.stream.Collectors.joining;

import dev.tableload.internal.dialect.Dialect;
import dev.tableload.internal.text.Names;
import dev.tableload.schema.EntityDef;
import java.util.regex.Pattern;

/** Names as a schema has them. One in double quotes is exact; any other is created in snake case. */
public final class SchemaNames {
    private static final Pattern PART = Pattern.compile("\"(?:[^\"]|\"\")+\"|[^.]+");

    private SchemaNames() {}

    /** The name that an entity's table has, as {@code --table} takes it. */
    public static String tableOf(EntityDef entity) {
        return entity.sqlName() == null
                ? entity.name()
                : entity.name().substring(0, entity.name().indexOf('.') + 1) + quoted(entity.sqlName());
    }

    static String quoted(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    /** {@code table} or {@code schema.table} in SQL. */
    static String table(Dialect dialect, String name) {
        return PART.matcher(name)
                .results()
                .map(part -> part(dialect, part.group()))
                .collect(joining("."));
    }

    static String part(Dialect dialect, String name) {
        boolean exact = name.length() > 2 && name.startsWith("\"") && name.endsWith("\"");
        return dialect.syntax()
                .quote(
                        exact
                                ? name.substring(1, name.length() - 1).replace("\"\"", "\"")
                                : dialect.syntax().fold(Names.snakeCase(name)));
    }

    /** Whether creating a table or a column from the name that users see would give another name than this stored one. */
    static boolean needsExactName(Dialect dialect, String stored) {
        return !dialect.syntax().fold(Names.snakeCase(stored)).equals(stored)
                && !dialect.syntax()
                        .fold(Names.snakeCase(dialect.syntax().shown(stored)))
                        .equals(stored);
    }

    /** How a schema writes a stored name. */
    static String written(Dialect dialect, String stored) {
        return needsExactName(dialect, stored)
                ? quoted(stored)
                : dialect.syntax().shown(stored);
    }
}

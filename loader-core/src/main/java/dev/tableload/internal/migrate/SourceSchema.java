package dev.tableload.internal.migrate;

import dev.tableload.internal.database.Database;
import dev.tableload.internal.dialect.Dialect;
import dev.tableload.internal.dialect.Exporter;
import dev.tableload.internal.jdbc.Session;
import dev.tableload.internal.table.Table;
import dev.tableload.internal.table.TableName;
import dev.tableload.internal.text.Names;
import dev.tableload.row.LoadException;
import dev.tableload.spec.Migration;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.IOCase;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;

/**
 * The tables that a migration names, as the source's catalog has them.
 *
 * @param others all else in the schema, but for what belongs to tables that are left out
 */
public record SourceSchema(Database database, List<Table> tables, List<Exporter.Item> others) {
    private static final Pattern OURS =
            Pattern.compile("(?i)tableload_(loads|load_sources|rejects|locks|history|new_\\p{XDigit}+)");

    public static SourceSchema of(Database source, Migration migration) {
        Dialect dialect = source.dialect();
        List<Exporter.Item> items = source.with(dialect.exporter()::items);
        String schema = source.with(dialect.catalog()::currentSchema);
        List<String> all = items.stream()
                .filter(item -> item.kind().equals(Exporter.Item.TABLE))
                .map(Exporter.Item::name)
                .filter(OURS.asMatchPredicate().negate())
                .sorted()
                .toList();
        if (all.isEmpty()) {
            throw new LoadException(
                    source.name()
                            + " has no table that this user can see; check the database in the URL, its current schema, and the grants");
        }
        Stream.of(migration.tables(), migration.excluded(), migration.settings().keySet())
                .flatMap(Collection::stream)
                .forEach(glob -> {
                    if (all.stream().noneMatch(name -> matches(name, List.of(glob)))) {
                        throw new LoadException(
                                source.name() + " has no table \"" + glob + "\"" + Names.hint(glob, all));
                    }
                });
        List<String> chosen = all.stream()
                .filter(name -> (migration.tables().isEmpty() || matches(name, migration.tables()))
                        && !matches(name, migration.excluded()))
                .toList();
        if (chosen.isEmpty()) {
            throw new LoadException("--exclude leaves no table; exclude fewer");
        }
        List<Table> tables = Workers.map(
                Workers.of(dialect),
                chosen,
                name -> source.with(session -> dialect.exporter().describe(session, new TableName(schema, name))));
        return new SourceSchema(
                source,
                tables,
                items.stream()
                        .filter(item -> !item.kind().equals(Exporter.Item.TABLE)
                                && (item.table() == null || chosen.contains(item.table())))
                        .toList());
    }

    static boolean matches(String name, Collection<String> globs) {
        return globs.stream().anyMatch(glob -> FilenameUtils.wildcardMatch(name, glob, IOCase.INSENSITIVE));
    }

    Dialect dialect() {
        return database.dialect();
    }

    /** As users see it, and as the ledger has it. */
    public String nameOf(Table table) {
        return dialect().syntax().shown(table.name().name());
    }

    /** What follows FROM to read a table. It is tried, so that a missing privilege or a wrong condition shows before any write. */
    public String rows(Session session, Table table, @Nullable String where) {
        String rows =
                dialect().exporter().from(session, table) + " WHERE " + (where == null ? "1 = 1" : "(" + where + "\n)");
        try {
            session.execute("SELECT * FROM " + rows + " AND 1 = 0");
            return rows;
        } catch (JdbiException e) {
            throw new LoadException(
                    database.failure(e).finding() + ". That was in reading " + nameOf(table)
                            + (where == null ? "" : "; check its \"where\"") + "; --exclude "
                            + Names.typed(nameOf(table)) + " leaves it out",
                    e);
        }
    }
}

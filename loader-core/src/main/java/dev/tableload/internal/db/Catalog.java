package dev.tableload.internal.db;

import static java.util.Objects.requireNonNullElse;

import dev.tableload.internal.text.Names;
import dev.tableload.row.LoadException;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds tables by the names that people type, among those that were there when it first looked.
 *
 * @param listed the tables by schema, so that a job does not list them for each of its loads
 */
public record Catalog(Session session, Dialect dialect, Map<Optional<String>, List<TableName>> listed) {
    private static final String PART = "(\"(?:[^\"]|\"\")+\"|[^.\"]+)";
    private static final Pattern NAME = Pattern.compile("(?:" + PART + "\\.)?" + PART);

    private record Typed(@Nullable String schema, String name, boolean quoted) {}

    public Catalog(Session session, Dialect dialect) {
        this(session, dialect, new HashMap<>());
    }

    /** A name that the database put into upper case reads better in lower. */
    public static String shown(String name) {
        return name.equals(name.toUpperCase(Locale.ROOT)) ? name.toLowerCase(Locale.ROOT) : name;
    }

    /** Likewise, but only in a database that does put names into upper case. */
    public static String shown(Dialect dialect, String name) {
        return dialect.fold(shown(name)).equals(name) ? shown(name) : name;
    }

    /** The name in the ledger and in messages. */
    public static String label(Dialect dialect, TableName name) {
        UnaryOperator<String> show = part -> {
            String shown = shown(dialect, part);
            return shown.contains(".") ? '"' + shown + '"' : shown;
        };
        return (name.schema().equals(dialect.defaultSchema()) ? "" : show.apply(name.schema()) + ".")
                + show.apply(name.name());
    }

    private static Typed parse(String text) {
        Matcher parts = NAME.matcher(text);
        if (!parts.matches()) {
            throw new LoadException(
                    "\"" + text
                            + "\" is not a table's name; write table or schema.table, with double quotes around a part that has a dot");
        }
        UnaryOperator<String> unquote = part ->
                part.startsWith("\"") ? part.substring(1, part.length() - 1).replace("\"\"", "\"") : part;
        return new Typed(
                parts.group(1) == null ? null : unquote.apply(parts.group(1)),
                unquote.apply(parts.group(2)),
                parts.group(2).startsWith("\""));
    }

    private List<TableName> candidates(Typed typed) {
        List<TableName> all = listed.computeIfAbsent(
                Optional.ofNullable(typed.schema), schema -> dialect.tables(session, typed.schema));
        return typed.schema == null
                        || all.stream().noneMatch(table -> table.schema().equals(typed.schema))
                ? all
                : all.stream()
                        .filter(table -> table.schema().equals(typed.schema))
                        .toList();
    }

    /** The table of that name: exactly, else in another letter case, else in snake case. */
    public Optional<TableName> find(String text) {
        Typed typed = parse(text);
        List<TableName> all = candidates(typed);
        String snake = Names.snakeCase(typed.name);
        for (Predicate<String> same : List.<Predicate<String>>of(
                typed.name::equals,
                typed.name::equalsIgnoreCase,
                name -> !typed.quoted && name.equalsIgnoreCase(snake))) {
            List<TableName> found =
                    all.stream().filter(table -> same.test(table.name())).toList();
            if (found.size() > 1) {
                throw new LoadException("\"" + text + "\" could mean "
                        + found.get(0).exact() + " or " + found.get(1).exact() + "; spell it exactly");
            }
            if (found.size() == 1) {
                return Optional.of(found.get(0));
            }
        }
        return Optional.empty();
    }

    public Table require(String text, String remedy) {
        return dialect.describe(session, find(text).orElseThrow(() -> missing(text, remedy)));
    }

    public LoadException missing(String text, String remedy) {
        Typed typed = parse(text);
        Optional<String> near = Names.near(
                typed.name,
                candidates(typed).stream().map(table -> label(dialect, table)).toList());
        return new LoadException("there is no table \"" + text + "\""
                + near.map(name -> "; did you mean \"" + name + "\"? ").orElse(". ") + remedy);
    }

    /** The name that a new table gets. */
    public TableName nameToCreate(String text) {
        Typed typed = parse(text);
        try {
            String current = requireNonNullElse(
                    session.connection().getSchema(),
                    String.valueOf(session.connection().getCatalog()));
            return new TableName(
                    typed.schema == null ? current : dialect.fold(typed.schema),
                    typed.quoted ? typed.name : dialect.fold(Names.snakeCase(typed.name)));
        } catch (SQLException e) {
            throw new Sql.Failure(e);
        }
    }

    /** A foreign key as JDBC reports it. */
    public record Reference(
            String name,
            TableName child,
            List<String> columns,
            TableName parent,
            List<String> parentColumns,
            int onDelete) {}

    /** The foreign keys that point at a table, or those that it has. */
    public List<Reference> references(TableName table, boolean inbound) {
        Map<String, Reference> found = new LinkedHashMap<>();
        try {
            DatabaseMetaData about = session.connection().getMetaData();
            boolean schemas = about.supportsSchemasInTableDefinitions();
            String catalog = schemas ? null : table.schema();
            String level = schemas ? "TABLE_SCHEM" : "TABLE_CAT";
            try (ResultSet row = inbound
                    ? about.getExportedKeys(catalog, table.schema(), table.name())
                    : about.getImportedKeys(catalog, table.schema(), table.name())) {
                while (row.next()) {
                    Reference fresh = new Reference(
                            row.getString("FK_NAME"),
                            new TableName(row.getString("FK" + level), row.getString("FKTABLE_NAME")),
                            new ArrayList<>(),
                            new TableName(row.getString("PK" + level), row.getString("PKTABLE_NAME")),
                            new ArrayList<>(),
                            row.getInt("DELETE_RULE"));
                    Reference reference = found.computeIfAbsent(fresh.child.exact() + fresh.name, key -> fresh);
                    reference.columns.add(row.getString("FKCOLUMN_NAME"));
                    reference.parentColumns.add(row.getString("PKCOLUMN_NAME"));
                }
            }
        } catch (SQLException e) {
            throw new Sql.Failure(e);
        }
        return List.copyOf(found.values());
    }
}

package dev.tableload.internal.database;

import static java.util.stream.Collectors.joining;

import dev.tableload.internal.dialect.Dialect;
import dev.tableload.internal.jdbc.Session;
import dev.tableload.internal.table.Column;
import dev.tableload.internal.table.Table;
import dev.tableload.internal.table.TableName;
import dev.tableload.internal.text.Names;
import dev.tableload.row.LoadException;
import java.util.HashMap;
import java.util.List;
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
public record TableFinder(Session session, Dialect dialect, Map<Optional<String>, List<TableName>> listed) {
    private static final String PART = "(\"(?:[^\"]|\"\")+\"|[^.\"]+)";
    private static final Pattern NAME = Pattern.compile("(?:" + PART + "\\.)?" + PART);

    private record Typed(@Nullable String schema, String name, boolean quoted) {}

    public TableFinder(Session session, Dialect dialect) {
        this(session, dialect, new HashMap<>());
    }

    public static boolean isName(String text) {
        return NAME.matcher(text).matches();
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
                Optional.ofNullable(typed.schema), schema -> dialect.catalog().tables(session, typed.schema));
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
        return dialect.catalog().describe(session, find(text).orElseThrow(() -> missing(text, remedy)));
    }

    public LoadException missing(String text, String remedy) {
        Typed typed = parse(text);
        Optional<String> near = Names.near(
                typed.name, candidates(typed).stream().map(dialect::label).toList());
        return new LoadException("there is no table \"" + text + "\""
                + near.map(name -> "; did you mean \"" + name + "\"? ").orElse(". ") + remedy);
    }

    /** The schema in which a table is created if its name has none. */
    public String currentSchema() {
        return dialect.catalog().currentSchema(session);
    }

    /** The name that a new table gets. */
    public TableName nameToCreate(String text) {
        Typed typed = parse(text);
        if (typed.schema != null && currentSchema().isEmpty()) {
            throw new LoadException("this database has no schemas; name the table without \"" + typed.schema + ".\"");
        }
        return new TableName(
                typed.schema == null ? currentSchema() : dialect.syntax().fold(typed.schema),
                typed.quoted ? typed.name : dialect.syntax().fold(Names.snakeCase(typed.name)));
    }

    /** The text of a table's defaults that are literals, as the database evaluates them. */
    public Map<String, String> constantDefaults(Table table) {
        List<Column> columns = table.columns().stream()
                .filter(column -> column.is(Column.Trait.CONSTANT_DEFAULT))
                .toList();
        if (columns.isEmpty()) {
            return Map.of();
        }
        String sql = columns.stream()
                .map(dialect.syntax()::defaultAsText)
                .collect(joining(", ", "SELECT ", dialect.syntax().fromNothing(table)));
        return session.attemptQuery(() -> session.queryAsWritten(sql)
                        .map((row, context) -> {
                            Map<String, String> texts = new HashMap<>();
                            for (int i = 0; i < columns.size(); i++) {
                                if (row.getString(i + 1) != null) {
                                    texts.put(columns.get(i).name(), row.getString(i + 1));
                                }
                            }
                            return texts;
                        })
                        .one())
                .orElse(Map.of());
    }

    /** Whether there are at most so many rows, without counting further where the database can stop. {@code rows} follows FROM. */
    public boolean hasAtMost(long most, String rows) {
        return session.queryAsWritten("SELECT COUNT(*) FROM (SELECT 1 AS one FROM " + rows
                                + dialect.syntax().firstRows((int) Math.min(Integer.MAX_VALUE, most + 1)) + ") counted")
                        .map((row, context) -> row.getLong(1))
                        .one()
                <= most;
    }

    /** Whether the session sees any row in a table. */
    public boolean hasRows(TableName table) {
        return Session.findsAny(session.queryAsWritten("SELECT 1 FROM "
                + dialect.syntax().name(table) + dialect.syntax().firstRows(1)));
    }
}

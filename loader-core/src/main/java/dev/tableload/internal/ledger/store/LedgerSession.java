package dev.tableload.internal.ledger.store;

import static java.util.Objects.requireNonNull;

import dev.tableload.internal.database.TableFinder;
import dev.tableload.internal.dialect.Dialect;
import dev.tableload.internal.jdbc.DriverFailure;
import dev.tableload.internal.jdbc.Session;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jdbi.v3.core.argument.Argument;
import org.jdbi.v3.core.argument.NullArgument;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jdbi.v3.core.statement.Query;
import org.jdbi.v3.core.statement.SqlStatement;
import org.jdbi.v3.core.statement.Update;
import org.jspecify.annotations.Nullable;

/**
 * A session that works on the ledger. In its statements, <code>{loads}</code> stands for that table's full name, and
 * <code>{json :spec}</code> for a parameter that goes into a JSON column.
 */
public final class LedgerSession {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{(\\w+)(?: (:\\w+))?}");

    private final LedgerSchema schema;
    private final Session session;
    private final LedgerText text;

    LedgerSession(LedgerSchema schema, Session session) {
        this.schema = schema;
        this.session = session;
        this.text = new LedgerText(dialect().ledger().characters(session, schema.table("locks")));
    }

    public Loads loads() {
        return new Loads(this);
    }

    public Rejects rejects() {
        return new Rejects(this);
    }

    public Locks locks() {
        return new Locks(this);
    }

    public Session session() {
        return session;
    }

    LedgerSchema schema() {
        return schema;
    }

    public Dialect dialect() {
        return schema.database().dialect();
    }

    public Query query(String sql) {
        return session.query(expand(sql));
    }

    /** A query for its first rows only. */
    public Query first(int count, String sql) {
        return dialect().syntax().first(count, sql, this::query);
    }

    public Update update(String sql) {
        return session.update(expand(sql));
    }

    public PreparedBatch batch(String sql) {
        return session.batch(expand(sql));
    }

    private String expand(String sql) {
        return PLACEHOLDER
                .matcher(sql)
                .replaceAll(found -> Matcher.quoteReplacement(
                        found.group(2) == null
                                ? schema.table(found.group(1))
                                : dialect().ledger().json(found.group(2))));
    }

    /** Waits for any session that is changing some rows, and keeps others off them, where a query cannot do that. */
    void lockByUpdate(String table, Selection rows) {
        if (dialect().syntax().forUpdate().isEmpty()) {
            bind(update("UPDATE " + table + " SET status = status WHERE " + rows.condition()), rows)
                    .execute();
        }
    }

    <S extends SqlStatement<S>> S bind(S statement, Selection some) {
        some.values()
                .forEach((name, value) -> statement.bind(name, value instanceof String given ? stored(given) : value));
        return statement;
    }

    /** Who is at work: the database's user or, where the database has none, the system's. */
    public String user() {
        try {
            String name = session.connection().getMetaData().getUserName();
            return name == null || name.isEmpty()
                    ? System.getProperty("user.name")
                    : dialect().syntax().shown(name);
        } catch (SQLException e) {
            throw new DriverFailure(e);
        }
    }

    /** A user's text, to be bound. */
    public @Nullable String stored(@Nullable String given) {
        return text.encode(given);
    }

    /** A user's text from a column that may be NULL. */
    public @Nullable String optionalText(ResultSet row, String column) throws SQLException {
        return text.decode(row.getString(column));
    }

    public String text(ResultSet row, String column) throws SQLException {
        return requireNonNull(optionalText(row, column));
    }

    public Argument time(@Nullable Instant moment) {
        return moment == null
                ? new NullArgument(Types.TIMESTAMP)
                : (position, statement, context) -> dialect().ledger().setTime(statement, position, moment);
    }

    /** A batch takes the type of each parameter from its first row, in which it may be null. */
    static Argument number(@Nullable Long number) {
        return number == null
                ? new NullArgument(Types.BIGINT)
                : (position, statement, context) -> statement.setLong(position, number);
    }

    static Argument words(@Nullable String text) {
        return (position, statement, context) -> statement.setString(position, text);
    }

    @Nullable
    Instant time(ResultSet row, String column) throws SQLException {
        return dialect().ledger().time(row, column);
    }

    /** The ledger's name for a table that the user named; the name itself if the table is gone. */
    String label(String table) {
        return new TableFinder(session, dialect())
                .find(table)
                .map(dialect()::label)
                .orElse(table);
    }
}

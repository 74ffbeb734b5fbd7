package dev.tableload.internal.dialect;

import dev.tableload.internal.jdbc.Session;
import dev.tableload.internal.table.TableName;
import java.nio.charset.Charset;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TimeZone;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** What the ledger needs to know of the database that holds it. */
public interface LedgerStorage {
    /** SQL with its parameters by name. */
    record Condition(String sql, Map<String, String> values) {}

    /** The scripts that make the ledger, in order, by their paths in the migrations module. */
    List<String> scripts();

    /** What the scripts' placeholders stand for, other than those for names. */
    default Map<String, String> placeholders() {
        return Map.of();
    }

    /** Whether the ledger gets a schema of its own. If not, its name begins each table's. */
    default boolean hasSchemas() {
        return true;
    }

    Liveness liveness();

    /** The ledger's times are in UTC, also where its columns have no zone. */
    default void setTime(PreparedStatement statement, int position, Instant moment) throws SQLException {
        statement.setTimestamp(position, Timestamp.from(moment), utc());
    }

    default @Nullable Instant time(ResultSet row, String column) throws SQLException {
        Timestamp stamp = row.getTimestamp(column, utc());
        return stamp == null ? null : stamp.toInstant();
    }

    private static Calendar utc() {
        return new GregorianCalendar(TimeZone.getTimeZone("UTC"), Locale.ROOT);
    }

    /** SQL that makes a parameter's text fit one of the ledger's JSON columns. */
    String json(String parameter);

    /** The characters that the database can store. {@code locks} is the ledger's table of that name. */
    Charset characters(Session session, String locks);

    /** The most bytes that the server takes in one statement. */
    long largestStatement(Session session);

    /** The statement that tells the planner that a table has grown a lot, where it needs telling. */
    Optional<String> analyze(TableName table, List<String> columns);

    /** The statements that let a user work with the ledger, and see as little of other users' loads as this database allows. */
    List<String> grant(SqlSyntax syntax, String schema, String user);

    /** That a reject's {@code problems} have one with some of the members {@code code}, {@code column} and {@code value}, in that order. */
    Condition hasProblem(Map<String, String> members);

    /** Gives Flyway connections on which it leaves no setting behind. {@code sessions} opens one of the pool's. */
    void forFlyway(DataSource pool, Supplier<Session> sessions, Consumer<DataSource> migration);
}

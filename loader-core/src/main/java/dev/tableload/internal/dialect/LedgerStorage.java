package dev.tableload.internal.dialect;

import dev.tableload.internal.jdbc.Session;
import dev.tableload.internal.table.TableName;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.sql.DataSource;

/** What the ledger needs to know of the database that holds it. */
public interface LedgerStorage {
    /** SQL with its parameters by name. */
    record Condition(String sql, Map<String, String> values) {}

    /** SQL that makes a parameter's text fit one of the ledger's JSON columns. */
    String json(String parameter);

    /** The characters that the database can store. */
    Charset characters(Session session);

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

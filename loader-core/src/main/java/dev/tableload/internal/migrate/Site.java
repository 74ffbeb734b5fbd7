package dev.tableload.internal.migrate;

import dev.tableload.internal.database.Database;
import dev.tableload.internal.dialect.Dialect;
import dev.tableload.internal.dialect.Staging;
import dev.tableload.internal.jdbc.Session;
import dev.tableload.internal.ledger.store.LedgerSchema;
import java.util.function.Consumer;
import java.util.function.Function;

/** The target, while a migration builds in one of its schemas. */
record Site(LedgerSchema ledger, String schema) {
    Database database() {
        return ledger.database();
    }

    Dialect dialect() {
        return database().dialect();
    }

    Staging staging() {
        return dialect().staging();
    }

    /** A transaction that sees the staged tables and types, with the settings that loads and the ledger rely on. */
    void run(Consumer<Session> work) {
        inTransaction(true, session -> {
            work.accept(session);
            return true;
        });
    }

    <T> T read(Function<Session, T> work) {
        return inTransaction(false, work);
    }

    private <T> T inTransaction(boolean loading, Function<Session, T> work) {
        Function<Session, T> entered = session -> {
            session.atClose(staging().enter(session, schema));
            return work.apply(session);
        };
        return loading ? database().inTransaction(entered) : database().inPlainTransaction(entered);
    }
}

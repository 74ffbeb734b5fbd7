package dev.tableload.internal.db.postgres;

import dev.tableload.internal.convert.Batch;
import dev.tableload.internal.db.Dialect;
import dev.tableload.internal.db.RowWriter;
import dev.tableload.internal.db.Savepoint;
import dev.tableload.internal.db.Session;
import dev.tableload.internal.db.Sql;
import dev.tableload.internal.db.Written;

/**
 * Runs a table's deferred triggers after each statement, so that one which judges each row by itself rejects just that row.
 * A trigger that reads a table which this transaction writes may judge rows together, as "each entry must balance" does.
 * The server's counts of reads show that. Its run is then undone, and from there on it waits for the end of the load.
 */
final class EarlyTriggers implements RowWriter {
    private static final String READS = """
            SELECT sum(pg_stat_get_xact_numscans(id)) FROM pg_locks l,
              LATERAL (SELECT l.relation UNION SELECT indexrelid FROM pg_index WHERE indrelid = l.relation) r(id)
            WHERE l.pid = pg_backend_pid() AND l.locktype = 'relation' AND l.mode = 'RowExclusiveLock'""";

    private final Session session;
    private final RowWriter writer;
    private final String triggers;
    private final Savepoint savepoint;
    private boolean independent;

    EarlyTriggers(Session session, Dialect dialect, RowWriter writer, String triggers) {
        this.session = session;
        this.writer = writer;
        this.triggers = triggers;
        this.savepoint = new Savepoint(session, dialect, "tableload_early");
        this.independent = Sql.exists(session, "SELECT 1 WHERE current_setting('track_counts')::bool");
    }

    @Override
    public void finish(Written written) {
        writer.finish(written);
        if (!independent) {
            return;
        }
        long before = reads();
        savepoint.set();
        try {
            Sql.execute(
                    session, "SET CONSTRAINTS " + triggers + " IMMEDIATE; SET CONSTRAINTS " + triggers + " DEFERRED");
        } catch (Sql.Failure e) {
            if (Sql.isConnectionLoss(e)) {
                throw e;
            }
            savepoint.rollBack();
            savepoint.release();
            independent = reads() == before;
            if (independent) {
                throw e;
            }
            return;
        }
        independent = reads() == before;
        if (!independent) {
            savepoint.rollBack();
        }
        savepoint.release();
    }

    private long reads() {
        return Sql.list(session, READS, row -> row.getLong(1)).get(0);
    }

    @Override
    public void prepare(Batch batch) {
        writer.prepare(batch);
    }

    @Override
    public boolean inspects() {
        return writer.inspects();
    }

    @Override
    public void inspect(Batch batch) {
        writer.inspect(batch);
    }

    @Override
    public void complete(Batch batch, int[] rows) {
        writer.complete(batch, rows);
    }

    @Override
    public void send(Batch batch, int[] rows, Written written) {
        writer.send(batch, rows, written);
    }

    @Override
    public void sendTogether(Batch batch, int[] rows, Written written) {
        writer.sendTogether(batch, rows, written);
    }

    @Override
    public void abort() {
        writer.abort();
    }
}

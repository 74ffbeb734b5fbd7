package dev.tableload.internal.query;

import dev.tableload.internal.database.Database;
import dev.tableload.internal.database.Transaction;
import dev.tableload.internal.dialect.Dialect;
import dev.tableload.internal.dialect.Transactions;
import dev.tableload.internal.jdbc.Session;
import dev.tableload.row.LoadException;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jdbi.v3.core.JdbiException;

/** One unchanging view of a database, through several connections if they can share it, and else through one. */
public final class Snapshot implements AutoCloseable {
    private final Database database;
    private final List<Transaction> readers = new ArrayList<>();
    private final BlockingQueue<Transaction> idle;

    /** {@code whole} says that a query is to fail, and not leave out rows that the user may not see. */
    public Snapshot(Database database, int mostReaders, boolean whole) {
        this.database = database;
        this.idle = new ArrayBlockingQueue<>(mostReaders, true);
        try {
            Session first = begin(whole);
            if (mostReaders > 1) {
                database.dialect()
                        .exporter()
                        .share(first)
                        .ifPresent(join -> IntStream.range(1, mostReaders).forEach(more -> join.accept(begin(whole))));
            }
        } catch (RuntimeException e) {
            close();
            throw database.failure(e);
        }
    }

    private Session begin(boolean whole) {
        Transaction transaction = new Transaction(database.dialect(), database.open());
        readers.add(transaction);
        idle.add(transaction);
        transaction.begin(new Transactions.Purpose(ZoneOffset.UTC, false));
        transaction.undoAtEnd(database.dialect().exporter().begin(transaction.session(), whole));
        return transaction.session();
    }

    public Dialect dialect() {
        return database.dialect();
    }

    /** Waits for a free connection, and runs work on it. */
    public <T> T read(Function<Session, T> work) {
        Transaction reader;
        try {
            reader = idle.take();
        } catch (InterruptedException e) {
            throw new LoadException("the load was interrupted", e);
        }
        try {
            return work.apply(reader.session());
        } catch (JdbiException e) {
            throw database.failure(e);
        } finally {
            idle.add(reader);
        }
    }

    /** Cuts the connections that are still reading, since some drivers would first fetch all that is left. */
    public void abort() {
        for (Transaction reader : readers) {
            try {
                if (!idle.contains(reader) && !dialect().transactions().blocksOthers()) {
                    reader.session().connection().abort(Runnable::run);
                }
            } catch (SQLException e) {
                // Its reading then ends at the next block of rows.
            }
        }
    }

    @Override
    public void close() {
        readers.forEach(Transaction::close);
    }
}

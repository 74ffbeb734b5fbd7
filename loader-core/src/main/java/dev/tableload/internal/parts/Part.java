package dev.tableload.internal.parts;

import static java.util.stream.Collectors.joining;

import dev.tableload.internal.batch.PackedRows;
import dev.tableload.internal.commit.Checkpoint;
import dev.tableload.internal.commit.PartCommit;
import dev.tableload.internal.database.Database;
import dev.tableload.internal.dialect.Errors;
import dev.tableload.internal.engine.Engine;
import dev.tableload.internal.engine.Limits;
import dev.tableload.internal.engine.Task;
import dev.tableload.internal.jdbc.DriverFailure;
import dev.tableload.internal.ledger.repair.NewRejects;
import dev.tableload.internal.ledger.store.LedgerSchema;
import dev.tableload.internal.ledger.store.Origin;
import dev.tableload.internal.ledger.store.Parts;
import dev.tableload.internal.query.PartRows;
import dev.tableload.internal.text.Digest;
import dev.tableload.report.Counts;
import dev.tableload.report.LoadFailedException;
import dev.tableload.report.LoadListener;
import dev.tableload.row.LoadException;
import dev.tableload.spec.LoadSpec;
import dev.tableload.spec.RejectLimit;
import java.sql.SQLException;
import java.util.function.UnaryOperator;

/** One part of a {@link SharedLoad}. It takes all its rows before it connects, so a slow source holds no connection and no lock. */
public final class Part implements AutoCloseable {
    /** The right to connect, which the parts of a load share. */
    public interface Turn {
        /** Waits for it. After a {@code clash} with another writer, it also waits until no other part writes. */
        void take(boolean clash);

        void giveBack();
    }

    private static final int ATTEMPTS = 8;

    private final Terms terms;
    private final long loadId;
    private final String loadName;
    private final int number;
    private final PartRows rows;

    public Part(Terms terms, long loadId, String loadName, int number) {
        this.terms = terms;
        this.loadId = loadId;
        this.loadName = loadName;
        this.number = number;
        this.rows = new PartRows(Parts.name(loadName, number), terms.fields());
    }

    /** Where its rows are written. */
    public PackedRows rows() {
        return rows.rows();
    }

    /** Commits the part, unless an earlier attempt has. Gives what this call did. */
    public Counts land(Turn turn, LoadListener listener) {
        // With the load's name in it, the same rows in another load are not taken for these.
        Origin origin = new Origin(
                Parts.name(loadName, number), "part " + Digest.of(loadName) + " " + number + " " + rows.end(), "");
        boolean clash = false;
        for (int attempt = 1; ; attempt++) {
            turn.take(clash);
            try (Database database = Database.connectOnce(terms.url(), terms.environment())) {
                try {
                    return attempt(new LedgerSchema(database, terms.ledger()), origin, listener);
                } catch (LoadException e) {
                    Errors errors = database.dialect().errors();
                    SQLException cause = DriverFailure.cause(e);
                    clash = cause != null
                            && (String.valueOf(cause.getSQLState()).startsWith("40") || errors.isLockTimeout(cause));
                    if (attempt == ATTEMPTS
                            || !(clash || errors.lostConnection(e) || e instanceof Checkpoint.Overtaken)) {
                        throw explained(e, origin);
                    }
                }
            } finally {
                turn.giveBack();
            }
        }
    }

    private Counts attempt(LedgerSchema ledger, Origin origin, LoadListener listener) {
        String landed = ledger.with(session -> new Parts(session, loadId).fingerprint(number))
                .orElse(null);
        if (landed != null && !landed.equals(origin.fingerprint())) {
            throw new LoadException(
                    "it has other rows than when load " + loadId
                            + " committed it; give the same rows in the same partitions, with no random or current values, or another name if they are other rows");
        }
        if (landed != null) {
            return Counts.NONE;
        }
        // A share of rejects is known only at the end of the whole load.
        RejectLimit stated = terms.spec().writing().maxRejects();
        RejectLimit limit = stated == null || stated.percent() ? null : stated;
        LoadSpec spec = terms.spec();
        return new Engine(ledger)
                .run(
                        new Task(spec, rows, new NewRejects(), UnaryOperator.identity()),
                        listener,
                        () -> new PartCommit(
                                ledger,
                                spec.conversion().zone(),
                                loadId,
                                number,
                                origin,
                                whole -> Limits.checkRejects(limit, whole, null)))
                .counts();
    }

    /** The rejects of a part that failed are not in the ledger, so the first is quoted. */
    private static LoadException explained(LoadException error, Origin origin) {
        if (error instanceof LoadFailedException failed && failed.getCause() instanceof LoadException cause) {
            return new LoadException(
                    origin.name() + ": " + cause.finding()
                            + failed.report().examples().stream()
                                    .limit(1)
                                    .map(reject -> "\nIts first reject is row " + reject.line() + ": "
                                            + reject.problems().get(0).message())
                                    .collect(joining()),
                    cause);
        }
        return new LoadException(origin.name() + ": " + error.finding(), error);
    }

    @Override
    public void close() {
        rows.close();
    }
}

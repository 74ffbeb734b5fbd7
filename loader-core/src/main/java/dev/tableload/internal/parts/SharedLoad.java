package dev.tableload.internal.parts;

import static java.util.Objects.requireNonNull;

import dev.tableload.internal.database.Database;
import dev.tableload.internal.database.Transaction;
import dev.tableload.internal.dialect.Transactions;
import dev.tableload.internal.engine.Limits;
import dev.tableload.internal.jdbc.Session;
import dev.tableload.internal.ledger.admission.History;
import dev.tableload.internal.ledger.repair.NewRejects;
import dev.tableload.internal.ledger.store.LedgerSchema;
import dev.tableload.internal.ledger.store.LedgerSession;
import dev.tableload.internal.ledger.store.NewLoad;
import dev.tableload.internal.ledger.store.Origin;
import dev.tableload.internal.ledger.store.Parts;
import dev.tableload.internal.ledger.store.StoredSpec;
import dev.tableload.internal.text.Digest;
import dev.tableload.internal.text.Values;
import dev.tableload.report.Counts;
import dev.tableload.report.LoadRecord;
import dev.tableload.row.LoadException;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A load in parts, as the process that leads it sees it. It enters the load in the ledger, shows it alive while open, and ends it. */
public final class SharedLoad implements AutoCloseable {
    /**
     * One run's idea of the load.
     *
     * @param name the same in every run of the same load
     * @param stream if the load is one epoch of a stream, what tells that stream from a later one of the same name
     */
    public record Run(String name, int parts, @Nullable String stream) {
        /** How the load's fingerprint ends. */
        private String mark() {
            return stream == null ? "" : " " + Digest.of(stream);
        }

        /** A stream repeats an epoch only with the same records, whatever has become of their rows since. */
        private boolean repeats(LoadRecord load) {
            return stream != null && String.valueOf(load.fingerprint()).endsWith(mark());
        }
    }

    private final Terms terms;
    private final Run run;
    private final LoadRecord entry;
    private final Database database;
    private final LedgerSchema ledger;
    private @Nullable Transaction alive;

    public SharedLoad(Terms terms, Run run) {
        this.terms = terms;
        this.run = run;
        try (Database first = Database.connect(terms.url(), terms.environment())) {
            this.entry = enter(new LedgerSchema(first, terms.ledger()), terms.plan(first, run.name));
        }
        this.database = Database.connectOnce(terms.url(), terms.environment());
        this.ledger = new LedgerSchema(database, terms.ledger());
        try {
            if (!hasOneWriter()) {
                alive = new Transaction(database.dialect(), database.open());
                alive.begin(new Transactions.Purpose(ZoneOffset.UTC, true));
                ledger.on(alive.session()).locks().hold(id());
            }
        } catch (RuntimeException e) {
            close();
            throw database.failure(e);
        }
    }

    private LoadRecord enter(LedgerSchema schema, Terms.Planned planned) {
        History.View view = schema.database().with(planned.look());
        String beginning = "parts " + Digest.of(run.name + "\n" + view.viewpoint()) + " ";
        NewLoad load = new NewLoad(
                view.table(),
                List.of(new Origin(run.name, beginning + run.parts + run.mark(), "")),
                terms.spec().writing().mode(),
                StoredSpec.settingsHash(terms.spec()),
                view.isEmpty(),
                view.viewpoint(),
                null);
        schema.migrateFrom(schema.database().with(schema::version));
        try (Session session = schema.database().open()) {
            schema.on(session).locks().failAbandonedLoads();
        }
        return schema.inTransaction(session -> {
            session.locks().lock(List.of(view.table() + " " + beginning));
            LoadRecord earlier = Parts.latest(session, view.table(), beginning)
                    // The table is seen anew, after the ledger: a straggler may just have committed its first rows.
                    .filter(found -> stands(session, found, planned.look().apply(session.session())))
                    .orElse(null);
            if (earlier == null) {
                long id = session.loads().start(load, planned.spec());
                return session.loads().find(id).orElseThrow();
            }
            if (!isDone(earlier)) {
                requireSame(earlier, beginning);
            }
            session.loads().revive(earlier.id());
            return earlier;
        });
    }

    /** Whether an earlier run's load is the one to go on with. It is not if it loaded nothing, or the table has been emptied since. */
    private boolean stands(LedgerSession session, LoadRecord earlier, History.View view) {
        if (new Parts(session, earlier.id()).abandon()) {
            return false;
        }
        return run.repeats(earlier)
                || earlier.status() == LoadRecord.Status.RUNNING
                || earlier.counts().loaded() == 0
                || History.read(session, LedgerSchema.VERSION, view).standing(view).stream()
                        .anyMatch(source -> source.id() == earlier.id());
    }

    private void requireSame(LoadRecord earlier, String beginning) {
        String parts = requireNonNull(earlier.fingerprint())
                .substring(beginning.length())
                .replaceFirst(" .*", "");
        String known = "load " + earlier.id() + ", named \"" + run.name + "\", ";
        if (!parts.equals(String.valueOf(run.parts))) {
            throw new LoadException(
                    known + "had " + Values.count(Long.parseLong(parts), "partition") + ", and this run has "
                            + run.parts + "; split the rows as before, or give another name if they are other rows");
        }
        if (!StoredSpec.settingsHash(new StoredSpec(earlier).settings(run.name).build())
                .equals(StoredSpec.settingsHash(terms.spec()))) {
            throw new LoadException(
                    known + "had other options; give the same ones, or another name if these are other rows");
        }
    }

    private boolean isDone(LoadRecord load) {
        return run.repeats(load) && load.status() == LoadRecord.Status.SUCCEEDED;
    }

    /** Whether the parts need not even be looked at. */
    public boolean isDone() {
        return isDone(entry);
    }

    /** Whether an earlier run has finished the load, so that this one can add nothing. */
    public boolean hadSucceeded() {
        return entry.status() == LoadRecord.Status.SUCCEEDED;
    }

    public long id() {
        return entry.id();
    }

    /** Whether the database takes one transaction at a time. */
    public boolean hasOneWriter() {
        return database.dialect().transactions().blocksOthers();
    }

    /** Once every part has landed: holds the whole against its limits, records that it succeeded, and gives its counts. */
    public Counts finish() {
        letGo();
        return ledger.inTransaction(session -> {
            Counts counts = session.loads().progress(id()).counts();
            if (!hadSucceeded()) {
                Limits.checkRejects(terms.spec().writing().maxRejects(), counts, null);
                // One epoch may well have only bad rows.
                if (run.stream == null) {
                    Limits.checkSomeAreGood(counts, entry.table());
                    new NewRejects().conclude(session, id(), id());
                }

                new Parts(session, id()).end(null);
            }
            return counts;
        });
    }

    /** The parts that have landed stay, and a run under the same name goes on from there. */
    public void fail(String error) {
        letGo();
        ledger.inTransaction(session -> {
            new Parts(session, id()).end(error);
            return true;
        });
    }

    private void letGo() {
        Optional.ofNullable(alive).ifPresent(Transaction::close);
        alive = null;
    }

    @Override
    public void close() {
        letGo();
        database.close();
    }
}

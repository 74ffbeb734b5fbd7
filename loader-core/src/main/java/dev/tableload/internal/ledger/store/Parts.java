package dev.tableload.internal.ledger.store;

import dev.tableload.report.Counts;
import dev.tableload.report.LoadRecord;
import dev.tableload.row.LoadException;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The ledger's record of a load that several processes make. Its first source stands for the whole, and each committed part is one more. */
public record Parts(LedgerSession ledger, long id) {
    private static final String MARK = "/part-";

    /** The source that a part's rejects name. */
    public static String name(String load, int number) {
        return load + MARK + number;
    }

    /** The reverse of {@link #name}. */
    static String loadOf(String source) {
        return StringUtils.substringBeforeLast(source, MARK);
    }

    /** The table's newest load whose fingerprint begins so. */
    public static Optional<LoadRecord> latest(LedgerSession ledger, String table, String beginning) {
        return ledger.first(
                        1,
                        "SELECT * FROM {loads} WHERE target_table = :table AND fingerprint LIKE :beginning ORDER BY id DESC")
                .bind("table", ledger.stored(table))
                .bind("beginning", beginning + "%")
                .map(ledger.loads()::record)
                .findFirst();
    }

    /** That of a part, if it has been committed. */
    public Optional<String> fingerprint(int number) {
        return ledger.query("SELECT fingerprint FROM {load_sources} WHERE load_id = :id AND place = :place")
                .bind("id", id)
                .bind("place", number + 1)
                .map((row, context) -> ledger.text(row, "fingerprint"))
                .findFirst();
    }

    /** Records a part, and gives the whole load's counts. The table's primary key refuses a second record of the part. */
    public Counts add(int number, Origin part, Progress progress) {
        ledger.loads().addSources(id, number + 1, List.of(part));
        LoadRecord load = lock();
        Progress before = ledger.loads().lockedProgress(id);
        Progress whole = before.plus(progress);
        if (!ledger.loads().save(id, before.committed(), load.status(), whole, load.spec(), load.error())) {
            throw new LoadException("load " + id + " has ended, and takes no more parts");
        }
        return whole.counts();
    }

    /** Records that the load has succeeded or, with an error, failed. One that has succeeded stays so. */
    public void end(@Nullable String error) {
        LoadRecord load = lock();
        Progress whole = ledger.loads().lockedProgress(id);
        ledger.loads()
                .save(
                        id,
                        whole.committed(),
                        error == null ? LoadRecord.Status.SUCCEEDED : LoadRecord.Status.FAILED,
                        whole,
                        load.spec(),
                        error);
    }

    /** Gives up a load that failed before it had loaded a row, or that had none to read. No straggler can add a part to it afterwards. */
    public boolean abandon() {
        boolean abandoned = ledger.update(
                                "UPDATE {loads} SET fingerprint = NULL WHERE id = :id AND (status = 'failed' AND rows_loaded = 0 OR status = 'succeeded' AND rows_read = 0)")
                        .bind("id", id)
                        .execute()
                == 1;
        if (abandoned) {
            // They only showed why it failed.
            ledger.rejects().dismiss(Selection.ALL.equal("load_id", id));
        }
        return abandoned;
    }

    private LoadRecord lock() {
        LoadRecord load = ledger.loads().locked(id);
        if (load.fingerprint() == null) {
            throw new LoadException("another run has taken the place of load " + id + "; let it finish");
        }
        return load;
    }
}

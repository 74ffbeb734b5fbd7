package dev.tableload.report;

import dev.tableload.row.Reject;
import java.io.OutputStream;
import java.io.Writer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The loads and rejects that a database remembers. Streams fetch as they are read, so they hold a connection only for
 * a moment and need no closing. Reading never creates the ledger: without one, there is nothing.
 */
public interface Ledger {
    /** Creates or upgrades the ledger, and lets these database users work with it. On PostgreSQL each then sees only its own loads. */
    void init(List<String> users);
    /** The latest loads, newest first; of one table, if it is given. */
    List<LoadRecord> loads(@Nullable String table, int limit);

    Optional<LoadRecord> findLoad(long id);

    /** Rejects by load, and within a load in file order. */
    Stream<Reject> rejects(RejectQuery query);

    default Stream<Reject> rejects(long loadId) {
        return rejects(RejectQuery.all().withLoad(loadId));
    }

    long count(RejectQuery query);

    /** Counts all their problems by column, code and reason, the commonest first. */
    List<Reason> summary(RejectQuery query);

    /** The headers of the fields that a reject's problems concern, which may differ from the columns' names. */
    Set<String> faultyFields(Reject reject);

    /** Sets values, by header, in every open reject that matches; null makes one missing. Gives the number changed. */
    default long fix(RejectQuery query, Map<String, @Nullable String> values) {
        return fix(
                        query,
                        values.entrySet().stream()
                                .map(value -> Fix.set(value.getKey(), value.getValue()))
                                .toList(),
                        false)
                .changed();
    }

    /** Sets or computes values in every open reject that matches: all or none. Each fix sees the values that those before it gave. */
    FixReport fix(RejectQuery query, List<Fix> fixes, boolean dryRun);

    /** Replaces an open reject's text, which a replay then splits anew. */
    void fixRaw(long id, String raw);

    /** Writes a CSV file that is safe to open in a spreadsheet. Gives the number of rejects. */
    long export(RejectQuery query, Writer out);

    /** Writes an Excel workbook of text cells, with the bad ones marked. It needs loader-formats, and does not close the stream. */
    long exportWorkbook(RejectQuery query, OutputStream out);

    /** Takes the edits from an export, in CSV or as a workbook: all or none. Gives the number of rejects changed. */
    default long fixFrom(Path file) {
        return fixFrom(file, FixOptions.USUAL).changed();
    }

    FixReport fixFrom(Path file, FixOptions options);

    /** Closes the open rejects that match, without loading them. Gives their number. */
    long dismiss(RejectQuery query);

    /**
     * Deletes the rejects of loads that began before a time. The loads' own records stay, so that a file is still known as
     * loaded.
     *
     * @param includeOpen whether open rejects of loads that succeeded go too; they are the only copy of those rows
     */
    long purge(RejectQuery query, Instant before, boolean includeOpen);

    /** Writes one self-contained HTML page about a load. */
    void writeReport(long loadId, Writer out);
}

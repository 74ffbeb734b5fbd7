package dev.tableload.internal.ledger.repair;

import static java.util.Objects.requireNonNullElse;

import dev.tableload.internal.batch.StoredReject;
import dev.tableload.internal.ledger.store.RejectPages;
import dev.tableload.internal.ledger.store.Rejects;
import dev.tableload.internal.ledger.store.Selection;
import dev.tableload.internal.text.Digest;
import dev.tableload.row.Code;
import dev.tableload.row.Reject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Hands one source's open rejects over to a later load that has read the same bytes in the same way. There, a record that
 * differs from its <em>twin</em>, the later load's reject of the same record, must have been fixed.
 */
final class Handover {
    /** A JSON array may have all its records on one line. */
    private static final int MOST_ON_A_LINE = 100_000;

    private record Twin(
            long id, Reject.Kind kind, Code code, @Nullable String fields) {}

    private final Rejects rejects;
    private final Set<Long> fixed;
    private final boolean sharesLines;
    private final Iterator<Rejects.Entry> later;

    /** The later load's rejects on the current line, by a digest of their text. */
    private final Map<String, Twin> twins = new HashMap<>();

    private long line = -1;
    private @Nullable StoredReject ahead;
    private long dismissed;
    private long carried;

    /** {@code fixed} has the later load's rejects that got a fix already, and so are no longer as they were read. */
    Handover(Rejects rejects, Selection laterOnes, boolean sharesLines, Set<Long> fixed) {
        RejectPages pages = new RejectPages(laterOnes, false);
        this.rejects = rejects;
        this.fixed = fixed;
        this.sharesLines = sharesLines;
        this.later = RejectPages.iterate(size -> pages.next(rejects, size));
    }

    long dismissed() {
        return dismissed;
    }

    long carried() {
        return carried;
    }

    /** Takes the earlier rejects in file order. One whose record the later load has filtered out is still to be dealt with. */
    void take(List<Rejects.Entry> page) {
        List<Fixes.Edit> edits = new ArrayList<>();
        List<Long> done = new ArrayList<>();
        for (Rejects.Entry entry : page) {
            StoredReject old = entry.stored();
            moveTo(old.line());
            Twin same = twins.get(Digest.of(old.raw()));
            Twin twin = same != null ? same : retyped(old);
            if (twin != null && twin.kind == Reject.Kind.FILTERED && old.kind() == Reject.Kind.REJECTED) {
                continue;
            }
            done.add(old.id());
            if (twin != null
                    && (same == null || !Objects.equals(digest(old.fields()), twin.fields))
                    && fixed.add(twin.id)) {
                edits.add(new Fixes.Edit(
                        twin.id,
                        old.fields() == null ? null : entry.values(),
                        same == null ? old.raw() : null,
                        requireNonNullElse(entry.edited(), List.of()),
                        entry.history().fixed()));
            }
        }
        carried += new Fixes(rejects, false).apply(edits);
        dismissed += rejects.dismiss(Selection.ALL.in("id", done));
    }

    /** The twin of a record whose text was edited. Where records share lines, only a like fault shows that it is the same. */
    private @Nullable Twin retyped(StoredReject old) {
        Twin only = twins.size() == 1 ? twins.values().iterator().next() : null;
        return only != null
                        && (!sharesLines
                                || (only.fields == null
                                        && only.code == old.problems().get(0).code()))
                ? only
                : null;
    }

    private void moveTo(long wanted) {
        if (wanted != line) {
            twins.clear();
            line = wanted;
        }
        while (ahead != null || later.hasNext()) {
            StoredReject next = ahead != null ? ahead : later.next().stored();
            ahead = next.line() > line ? next : null;
            if (ahead != null) {
                return;
            }
            if (next.line() == line && twins.size() < MOST_ON_A_LINE) {
                twins.putIfAbsent(
                        Digest.of(next.raw()),
                        new Twin(next.id(), next.kind(), next.problems().get(0).code(), digest(next.fields())));
            }
        }
    }

    private static @Nullable String digest(@Nullable String text) {
        return text == null ? null : Digest.of(text);
    }
}

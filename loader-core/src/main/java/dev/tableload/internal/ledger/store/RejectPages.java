package dev.tableload.internal.ledger.store;

import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.IntFunction;

/**
 * Goes through the rejects that match a query, in the order of their ids.
 *
 * <p>Only the first page is left to the planner. Just after a load it has no statistics, and would sort all that match
 * again for each page; so the later ones walk along the primary key, up to the last match.
 */
public final class RejectPages {
    private static final int PAGE_BYTES = 1 << 22;

    private final Selection selection;
    private final boolean lock;
    private long after;
    private long last = -1;

    public RejectPages(Selection selection, boolean lock) {
        this.selection = selection;
        this.lock = lock;
    }

    /** Empty at the end. */
    public List<Rejects.Entry> next(Rejects rejects, int most) {
        while (true) {
            long from = after;
            after = endOfPage(rejects, most);
            if (after == from) {
                return List.of();
            }
            Selection page = (from == 0 ? selection : selection.opaque()).between(from, after);
            if (lock) {
                rejects.ledger().lockByUpdate("{rejects}", page);
            }
            List<Rejects.Entry> entries = rejects.select(
                            "*",
                            page,
                            " ORDER BY id"
                                    + (lock
                                            ? rejects.ledger()
                                                    .dialect()
                                                    .syntax()
                                                    .forUpdate()
                                            : ""))
                    .map(rejects::entry)
                    .list();
            // Another session may have changed them all meanwhile.
            if (!entries.isEmpty()) {
                return entries;
            }
        }
    }

    /** The sizes are fetched first, so that a page of huge records is a short one. */
    private long endOfPage(Rejects rejects, int most) {
        if (after > 0 && last < 0) {
            last = rejects.select("MAX(id + 0)", selection, "")
                    .map((row, context) -> row.getLong(1))
                    .one();
        }
        Selection rest = after == 0 ? selection : selection.opaque().between(after, last);
        long end = after;
        long bytes = 0;
        for (long[] found : rejects.first(most, "id, OCTET_LENGTH(raw)", rest, " ORDER BY id")
                .map((row, context) -> new long[] {row.getLong(1), row.getLong(2)})
                .list()) {
            end = bytes < PAGE_BYTES ? found[0] : end;
            bytes += found[1];
        }
        return end;
    }

    /** All that are left, fetched as they are asked for. {@code fetch} gets a page of at most so many. */
    public static Iterator<Rejects.Entry> iterate(IntFunction<List<Rejects.Entry>> fetch) {
        return new Iterator<>() {
            private Iterator<Rejects.Entry> page = Collections.emptyIterator();
            private int size = 64;

            @Override
            public boolean hasNext() {
                if (!page.hasNext()) {
                    page = fetch.apply(size).iterator();
                    size = Math.min(2 * size, 2048);
                }
                return page.hasNext();
            }

            @Override
            public Rejects.Entry next() {
                return page.next();
            }
        };
    }
}

package dev.tableload.internal.ledger;

import java.util.List;

/**
 * Goes through the rejects that match a query, in the order of their ids.
 *
 * <p>Only the first page is left to the planner. Just after a load it has no statistics, and would sort all that match
 * again for each page; so the later ones walk along the primary key, up to the last match.
 */
final class RejectPages {
    private static final int PAGE_BYTES = 1 << 22;

    private final Rejects.Where where;
    private final boolean lock;
    private long after;
    private long last = -1;

    RejectPages(Rejects.Where where, boolean lock) {
        this.where = where;
        this.lock = lock;
    }

    /** Empty at the end. */
    List<Rejects.Entry> next(Rejects rejects, int most) {
        while (true) {
            long from = after;
            after = endOfPage(rejects, most);
            if (after == from) {
                return List.of();
            }
            Rejects.Where page = from == 0 ? where : where.opaque();
            List<Rejects.Entry> entries = rejects.select(
                    "*",
                    page.and("id > ? AND id <= ?", from, after),
                    " ORDER BY id" + (lock ? " FOR UPDATE" : ""),
                    Rejects::entry);
            // Another session may have changed them all meanwhile.
            if (!entries.isEmpty()) {
                return entries;
            }
        }
    }

    /** The sizes are fetched first, so that a page of huge records is a short one. */
    private long endOfPage(Rejects rejects, int most) {
        if (after > 0 && last < 0) {
            last = rejects.select("MAX(id + 0)", where, "", row -> row.getLong(1))
                    .get(0);
        }
        Rejects.Where rest = after == 0 ? where : where.opaque().and("id > ? AND id <= ?", after, last);
        long end = after;
        long bytes = 0;
        for (long[] found :
                rejects.select("id, OCTET_LENGTH(raw)", rest, " ORDER BY id FETCH FIRST " + most + " ROWS ONLY", row ->
                        new long[] {row.getLong(1), row.getLong(2)})) {
            end = bytes < PAGE_BYTES ? found[0] : end;
            bytes += found[1];
        }
        return end;
    }
}

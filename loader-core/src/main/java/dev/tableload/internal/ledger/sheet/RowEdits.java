package dev.tableload.internal.ledger.sheet;

import static java.util.Objects.requireNonNullElse;

import dev.tableload.internal.batch.StoredReject;
import dev.tableload.internal.ledger.repair.Fixes;
import dev.tableload.internal.ledger.store.Rejects;
import dev.tableload.internal.ledger.store.StoredSpec;
import dev.tableload.internal.text.Json;
import dev.tableload.report.SpreadsheetText;
import dev.tableload.row.LoadException;
import dev.tableload.row.Reject;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What was done to one row of an export: the cells that differ from what its stamp says they held. */
final class RowEdits {
    /** A spreadsheet keeps no more of a number. */
    private static final int DIGITS = 15;

    private final SheetRow row;
    private final Rejects.Entry entry;
    private final StoredSpec.SourceSpec source;
    private final @Nullable Stamp stamp;
    private final Map<String, @Nullable Object> values = new LinkedHashMap<>();
    private final List<String> added = new ArrayList<>();
    private @Nullable String text;

    /** Whether the reject has changed in the ledger since the export. */
    private boolean overtaken;

    /** Refuses edits that cannot be taken. */
    RowEdits(SheetRow row, Rejects.Entry entry, StoredSpec.SourceSpec source) {
        this.row = row;
        this.entry = entry;
        this.source = source;
        this.stamp = row.text(Export.STAMP).isBlank() ? null : Stamp.parse(row.text(Export.STAMP));
        StoredReject reject = entry.stored();
        Map<String, @Nullable Object> now = entry.values();
        row.cells().forEach((heading, cell) -> {
            if (heading.equals(Export.RAW) && isEdited(heading, cell, reject.fields() == null ? reject.raw() : null)) {
                text = cell == null || cell.toString().equals(reject.raw()) ? null : cell.toString();
            } else if (!Export.OWN.contains(heading)) {
                compare(requireNonNullElse(SpreadsheetText.restore(heading), ""), cell, now);
            }
        });
        check();
    }

    private void compare(String header, @Nullable Object cell, Map<String, @Nullable Object> now) {
        if (!source.headers().contains(header)) {
            if (cell != null && stamp != null && stamp.had(header, null)) {
                throw refusal("has no field \"" + header + "\", which is another file's; empty that cell");
            }
            added.add(header);
        } else if (isEdited(header, cell, Objects.toString(now.get(header), null))) {
            if (cell instanceof Json.Literal number && number.text().matches("-?\\d{" + (DIGITS + 1) + ",}")) {
                throw refusal("has " + number + " in " + header + " as a number, of which a spreadsheet keeps only "
                        + DIGITS + " digits; format the cell as text, and type it again");
            }
            values.put(header, cell instanceof Json.Literal ? cell : Fixes.like(now.get(header), (String) cell));
        }
    }

    private boolean isEdited(String header, @Nullable Object cell, @Nullable String now) {
        if (row.shows(cell, now)) {
            return false;
        }
        String value = Objects.toString(cell, null);
        overtaken |= stamp != null && !stamp.had(header, row.shown(now));
        // Without a stamp, a cell that still holds the faulty value is at least known not to be an edit.
        boolean asExported = stamp != null
                ? stamp.had(header, value)
                : value != null
                        && entry.stored().problems().stream()
                                .anyMatch(problem -> value.equals(problem.value())
                                        && source.headersOf(problem).equals(List.of(header)));
        if (!asExported && now != null && !now.equals(row.shown(now)) && value != null && value.endsWith("…")) {
            throw refusal("has a value in " + header
                    + " that is too long for a cell, and was cut; replace all of it, or edit it in a CSV export");
        }
        return !asExported;
    }

    private void check() {
        boolean open = entry.status() == Reject.Status.OPEN;
        boolean edited = !values.isEmpty() || text != null;
        if ((edited || row.asksToDismiss()) && overtaken && open) {
            throw refusal("has changed since the export; export it again, and repeat the edit there");
        }
        if (!values.isEmpty() && text != null) {
            throw refusal("has both its text and its fields edited; keep one of the two");
        }
        if ((edited && !open) || (row.asksToDismiss() && entry.status() == Reject.Status.REPLAYED)) {
            throw refusal("is " + entry.status() + " already; take its row out, or export again");
        }
    }

    private LoadException refusal(String finding) {
        return new LoadException(
                row.place() + ": reject " + entry.stored().id() + " " + finding + ". Nothing was changed");
    }

    /** The new values, by header. */
    Map<String, @Nullable Object> values() {
        return values;
    }

    /** The record's new text, if that was edited. */
    @Nullable
    String text() {
        return text;
    }

    boolean dismisses() {
        return row.asksToDismiss() && entry.status() == Reject.Status.OPEN;
    }

    /** The new note, if it was edited. */
    Optional<String> note() {
        Object cell = row.cells().get(Export.NOTE);
        boolean edited = row.cells().containsKey(Export.NOTE)
                && !row.shows(cell, entry.history().note())
                && (stamp == null || !stamp.had(Export.NOTE, row.text(Export.NOTE)));
        return edited ? Optional.of(row.text(Export.NOTE)) : Optional.empty();
    }

    /** The headings that are none of this reject's fields. */
    List<String> addedColumns() {
        return added;
    }
}

package dev.tableload.internal.ledger.repair;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tableload.internal.ledger.store.LedgerSession;
import dev.tableload.internal.ledger.store.Rejects;
import dev.tableload.internal.ledger.store.StoredSpecs;
import dev.tableload.internal.text.Json;
import dev.tableload.report.Fix;
import dev.tableload.report.FixReport;
import dev.tableload.report.RejectQuery;
import dev.tableload.row.LoadException;
import dev.tableload.row.Reject;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jspecify.annotations.Nullable;

/** Edits to open rejects, inside the caller's transaction. It counts them by field. */
public final class Fixes {
    private static final String UPDATE = """
      UPDATE {rejects} SET fields = {json :fields}, raw = COALESCE(:raw, raw), edited = :edited, fixed_by = :user, fixed_at = :now
      WHERE id = :id AND status = 'open'""";

    /**
     * A reject's new values, or its new text if they are null. A null text stays as it is.
     *
     * @param edited the headers of all the fields that were fixed since it was last tried
     * @param author who made the fix, if it is carried over from another reject
     */
    public record Edit(
            long id,
            @Nullable Map<String, @Nullable Object> fields,
            @Nullable String raw,
            List<String> edited,
            Reject.@Nullable Act author) {
        public static Edit ofText(long id, String raw) {
            return new Edit(id, null, raw, List.of(), null);
        }
    }

    private final Rejects rejects;
    private final boolean dryRun;
    private final Map<String, FixReport.Field> changes = new LinkedHashMap<>();
    private long changed;

    public Fixes(Rejects rejects, boolean dryRun) {
        this.rejects = rejects;
        this.dryRun = dryRun;
    }

    /** Sets or computes values in all that match. */
    public FixReport set(RejectQuery query, List<Fix> fixes) {
        StoredSpecs specs = new StoredSpecs(rejects.ledger());
        Computations computations = new Computations(specs);
        rejects.forEachPage(
                rejects.matching(query.withStatus(Reject.Status.OPEN)),
                page -> apply(page.stream()
                        .flatMap(entry -> {
                            String place = "reject " + entry.stored().id();
                            if (entry.stored().fields() == null) {
                                throw new LoadException(
                                        place
                                                + " could not be split into fields; mend its text with --raw, or narrow the choice with --code or --column");
                            }
                            Map<String, @Nullable Object> fields = entry.values();
                            for (Fix fix : fixes) {
                                String header = specs.sourceOf(entry).header(fix.header(), place);
                                fields.put(
                                        header,
                                        fix.computed()
                                                ? computations.value(entry, header, requireNonNull(fix.text()), fields)
                                                : like(fields.get(header), fix.text()));
                            }
                            return edit(entry, fields).stream();
                        })
                        .toList()));
        return new FixReport(changed, 0, 0, changes(), List.of());
    }

    /** A value that was a number or nested JSON stays one, if the new text is one. */
    public static @Nullable Object like(@Nullable Object former, @Nullable String text) {
        byte[] bytes = requireNonNullElse(text, "").getBytes(UTF_8);
        return text != null && former instanceof Json.Literal && Json.fault(bytes, 0, bytes.length) == null
                ? new Json.Literal(text)
                : text;
    }

    /** The edit that gives a reject these values, unless it has them already. */
    public Optional<Edit> edit(Rejects.Entry entry, Map<String, @Nullable Object> fields) {
        Map<String, @Nullable Object> before = entry.values();
        List<String> differing = fields.keySet().stream()
                .filter(header ->
                        !before.containsKey(header) || !Objects.equals(before.get(header), fields.get(header)))
                .toList();
        differing.forEach(header -> count(header, before.get(header), fields.get(header)));
        List<String> edited = Stream.concat(
                        requireNonNullElse(entry.edited(), List.<String>of()).stream(), differing.stream())
                .distinct()
                .toList();
        return differing.isEmpty()
                ? Optional.empty()
                : Optional.of(new Edit(entry.stored().id(), fields, null, edited, null));
    }

    public void count(String header, @Nullable Object from, @Nullable Object to) {
        changes.merge(
                header,
                new FixReport.Field(header, 1, Objects.toString(from, null), Objects.toString(to, null)),
                (first, next) -> new FixReport.Field(header, first.count() + 1, first.from(), first.to()));
    }

    public List<FixReport.Field> changes() {
        return List.copyOf(changes.values());
    }

    public long changed() {
        return changed;
    }

    /** Gives the number of rejects that were open, and so took their edit. */
    public int apply(List<Edit> edits) {
        int count = dryRun || edits.isEmpty() ? edits.size() : store(edits);
        changed += count;
        return count;
    }

    private int store(List<Edit> edits) {
        LedgerSession ledger = rejects.ledger();
        Reject.Act own = new Reject.Act(ledger.user(), Instant.now());
        PreparedBatch batch = ledger.batch(UPDATE);
        for (Edit edit : edits) {
            Reject.Act author = requireNonNullElse(edit.author, own);
            batch.bind("fields", ledger.stored(edit.fields == null ? null : Json.write(edit.fields)))
                    .bind("raw", ledger.stored(edit.raw))
                    .bind("edited", ledger.stored(Json.write(edit.edited)))
                    .bind("user", ledger.stored(author.user()))
                    .bind("now", ledger.time(author.time()))
                    .bind("id", edit.id)
                    .add();
        }
        return (int) Arrays.stream(batch.execute()).filter(count -> count != 0).count();
    }
}

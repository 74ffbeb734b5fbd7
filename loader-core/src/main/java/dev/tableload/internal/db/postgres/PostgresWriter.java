package dev.tableload.internal.db.postgres;

import dev.tableload.internal.convert.Batch;
import dev.tableload.internal.convert.Converter;
import dev.tableload.internal.convert.Spelling;
import dev.tableload.internal.convert.Vector;
import dev.tableload.internal.db.Column;
import dev.tableload.internal.db.Dialect;
import dev.tableload.internal.db.InsertWriter;
import dev.tableload.internal.db.RowWriter;
import dev.tableload.internal.db.Rows;
import dev.tableload.internal.db.Session;
import dev.tableload.internal.db.Sql;
import dev.tableload.internal.db.Target;
import dev.tableload.internal.db.Written;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Inserts with COPY where it may, else with batches. Rows are encoded ahead, so that this thread only passes bytes on. */
final class PostgresWriter implements RowWriter {
    private final Session session;
    private final Dialect dialect;
    private final Target target;
    private final InsertWriter inserts;
    private final boolean copies;
    private final Spelling spelling;
    private final CopyFormat format;
    private final CopyStream stream;

    PostgresWriter(Session session, Dialect dialect, Target target, boolean copies, Spelling spelling) {
        this.copies = copies;
        this.session = session;
        this.dialect = dialect;
        this.target = target;
        this.inserts = new InsertWriter(session, dialect, target);
        this.spelling = spelling;
        this.format = CopyFormat.of(target);
        this.stream =
                new CopyStream(session, target.table().name().sql(dialect) + " (" + target.columnList() + ")", format);
    }

    @Override
    public void prepare(Batch batch) {
        if (copies && !batch.needsDefaults) {
            format.encode(batch, target);
        }
    }

    /** Binary COPY cannot say DEFAULT, and an insert that is tried again would draw anew; so each is fetched, once. */
    @Override
    public void complete(Batch batch, int[] rows) {
        Vector[] vectors = target.vectors(batch);
        for (int place = 0; batch.needsDefaults && place < vectors.length; place++) {
            Vector vector = vectors[place];
            Column column = target.columns().get(place);
            int[] waiting = Rows.where(rows, row -> vector.state(row) == Vector.DEFAULT);
            if (waiting.length > 0 && column.is(Column.Trait.CALLABLE_DEFAULT)) {
                List<Optional<String>> values = new ArrayList<>();
                Sql.attempt(
                        session,
                        () -> values.addAll(Sql.list(
                                session,
                                "SELECT " + Probe.escape(dialect.defaultAsText(column)) + " FROM generate_series(1, ?)",
                                row -> Optional.ofNullable(row.getString(1)),
                                waiting.length)));
                Converter converter = Converter.of(column.type(), spelling);
                for (int i = 0; i < values.size(); i++) {
                    int marks = vector.states[waiting[i]] & ~7;
                    boolean usable = values.get(i).isPresent()
                            && converter.put(values.get(i).get(), vector, waiting[i]) == null;
                    vector.states[waiting[i]] = (byte) (marks | (usable ? Vector.VALUE : Vector.DEFAULT));
                }
                batch.isEncoded = false;
            }
        }
    }

    /** Rows whose default could not be fetched go by INSERT, which can ask for it. */
    private boolean needInserts(Batch batch, int[] rows) {
        return !copies
                || (batch.needsDefaults
                        && Arrays.stream(target.vectors(batch))
                                .anyMatch(vector ->
                                        Arrays.stream(rows).anyMatch(row -> vector.state(row) == Vector.DEFAULT)));
    }

    @Override
    public void sendTogether(Batch batch, int[] rows, Written written) {
        if (needInserts(batch, rows)) {
            inserts.sendTogether(batch, rows, written);
        } else {
            send(batch, rows, written);
        }
    }

    @Override
    public void send(Batch batch, int[] rows, Written written) {
        if (needInserts(batch, rows)) {
            finish(written);
            inserts.send(batch, rows, written);
            return;
        }
        if (!batch.isEncoded) {
            format.encode(batch, target);
        }
        int[] offsets = batch.offsets;
        for (int i = 0; i < rows.length; ) {
            int from = offsets[rows[i]];
            int to = from;
            while (i < rows.length && offsets[rows[i]] == to) {
                to = offsets[rows[i++] + 1];
            }
            stream.write(batch.encoded.array, from, to);
        }
        written.sent += rows.length;
    }

    @Override
    public void finish(Written written) {
        written.inserted += stream.end();
    }

    @Override
    public void abort() {
        stream.cancel();
    }
}

package dev.tableload.internal.pipeline;

import dev.tableload.internal.batch.Batch;
import dev.tableload.internal.batch.StoredReject;
import dev.tableload.internal.plan.PlannedSource;
import dev.tableload.internal.source.Shape;
import dev.tableload.row.Code;
import dev.tableload.row.Problem;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Where a batch came from, so that whoever ends up with it can describe its records and give it back. */
public final class BatchOrigin implements Batch.Attachment {
    private final Batch batch;
    private final PlannedSource source;
    private final SpareBatches spares;

    /** The records that have been put into the ledger's form already, by row. */
    private final Map<Integer, StoredReject> described = new HashMap<>();

    private BatchOrigin(Batch batch, PlannedSource source, SpareBatches spares) {
        this.batch = batch;
        this.source = source;
        this.spares = spares;
    }

    static Batch newBatch(PlannedSource source, SpareBatches spares) {
        Batch batch = source.newBatch();
        batch.attachment(BatchOrigin.class, () -> new BatchOrigin(batch, source, spares));
        return batch;
    }

    /** A batch for rows of a source that were kept elsewhere. Each needs its record {@link #remember}ed. */
    public static Batch newBatch(PlannedSource source) {
        return newBatch(source, new SpareBatches());
    }

    public static BatchOrigin of(Batch batch) {
        return batch.attachment(BatchOrigin.class, () -> {
            throw new IllegalArgumentException("the batch came from no source");
        });
    }

    public PlannedSource source() {
        return source;
    }

    /** Whether a row that is set aside goes to the ledger. A skipped one does not, nor a filtered one that is only counted. */
    public boolean isKept(int row) {
        List<Problem> problems = batch.problems(row);
        return !problems.isEmpty()
                && (problems.get(0).code() != Code.FILTER
                        || source.plan.spec().writing().keepFiltered());
    }

    /** A row's record as the ledger would keep it, with the problems that it has now. */
    public StoredReject describe(int row) {
        StoredReject known = described.get(row);
        return (known != null ? known : RejectRecords.of(source, batch, row))
                .with(batch.problems(row))
                .naming(source.source.shape().settings().get(Shape.KEY) instanceof List<?> key ? key : List.of());
    }

    public void remember(int row, StoredReject record) {
        described.put(row, record);
    }

    /** Does that work ahead of time for the rows that are set aside already. */
    void describeAhead() {
        for (int row = 0; batch.setAside > 0 && row < batch.size(); row++) {
            if (isKept(row)) {
                remember(row, describe(row));
            }
        }
    }

    /** Lets the batch be used again. */
    public void giveBack() {
        spares.add(batch);
    }

    @Override
    public void reset() {
        described.clear();
    }

    @Override
    public long footprint() {
        return 800L * described.size();
    }
}

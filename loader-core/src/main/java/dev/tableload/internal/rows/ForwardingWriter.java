package dev.tableload.internal.rows;

import dev.tableload.internal.batch.Batch;

/** The base of a writer that adds to what another one does. */
public abstract class ForwardingWriter implements RowWriter {
    protected final RowWriter inner;

    protected ForwardingWriter(RowWriter inner) {
        this.inner = inner;
    }

    @Override
    public void prepare(Batch batch) {
        inner.prepare(batch);
    }

    @Override
    public boolean asksFirst(Batch batch) {
        return inner.asksFirst(batch);
    }

    @Override
    public void inspect(Batch batch) {
        inner.inspect(batch);
    }

    @Override
    public void fetchDefaults(Batch batch, int[] rows) {
        inner.fetchDefaults(batch, rows);
    }

    @Override
    public void send(Batch batch, int[] rows, Written written) {
        inner.send(batch, rows, written);
    }

    @Override
    public void sendTogether(Batch batch, int[] rows, Written written) {
        inner.sendTogether(batch, rows, written);
    }

    @Override
    public boolean streams() {
        return inner.streams();
    }

    @Override
    public void finish(Written written) {
        inner.finish(written);
    }

    @Override
    public void abort() {
        inner.abort();
    }
}

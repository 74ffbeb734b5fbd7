package dev.tableload.internal.plan;

import dev.tableload.internal.batch.Batch;
import dev.tableload.internal.step.Stage;
import java.util.concurrent.atomic.LongAdder;

/** One of the user's steps, with the counts that a running load shows. */
public record CountedStage(String label, Stage stage, LongAdder seen, LongAdder setAside) implements Stage {
    CountedStage(String label, Stage stage) {
        this(label, stage, new LongAdder(), new LongAdder());
    }

    @Override
    public void run(Batch batch) {
        int before = batch.setAside;
        stage.run(batch);
        seen.add((long) batch.size() - before);
        setAside.add((long) batch.setAside - before);
    }

    @Override
    public void finish() {
        stage.finish();
    }

    @Override
    public boolean ordered() {
        return stage.ordered();
    }
}

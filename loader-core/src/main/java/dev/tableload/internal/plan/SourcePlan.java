package dev.tableload.internal.plan;

import dev.tableload.internal.batch.Batch;
import dev.tableload.internal.step.RowView;
import dev.tableload.internal.step.Slot;
import dev.tableload.internal.step.Stage;
import dev.tableload.internal.table.Target;
import dev.tableload.spec.LoadSpec;
import dev.tableload.spec.Step;
import java.util.List;
import java.util.function.Consumer;

/**
 * All that is done to the records under one shape of header, resolved before the first of them.
 *
 * @param slots the values that each row has
 * @param bindings the fields that fill them
 * @param stages all that runs after conversion; {@code steps} are those among them that the user wrote
 * @param columns the stored columns, as a consumer of rows sees them
 * @param isShareable whether nothing in it depends on one source's spelling
 */
public record SourcePlan(
        LoadSpec spec,
        Target target,
        FeedPlan feed,
        List<Slot> slots,
        List<Fields.Binding> bindings,
        int shortestRecord,
        List<Stage> stages,
        List<CountedStage> steps,
        RowView.Columns columns,
        List<String> warnings,
        boolean callsUserCode,
        boolean isShareable) {
    /** Whether records may go through the plan a second time. */
    public enum Repeat {
        /** From any record on, with the same result and unnoticed by the user's code. */
        ANYWHERE,
        /** In a new attempt at the whole load, in which carries and processors start afresh. */
        FROM_THE_START,
        /** Not safely: a filter written in Java is the caller's own object, and might remember rows. */
        NEVER
    }

    public Repeat repeat() {
        if (spec.steps().stream().anyMatch(Step.JavaRule.class::isInstance)) {
            return Repeat.NEVER;
        }
        return isStateful() || callsUserCode ? Repeat.FROM_THE_START : Repeat.ANYWHERE;
    }

    /** Whether a stage keeps state, so that even records which are not to be written must pass through it. */
    public boolean isStateful() {
        return stages.stream().anyMatch(Stage::ordered);
    }

    /** Runs the stages. {@code inTurn} runs its argument once all earlier batches have had their turn. */
    public void run(Batch batch, Consumer<Runnable> inTurn) {
        int first = 0;
        int end = stages.size();
        while (first < end && !stages.get(first).ordered()) {
            stages.get(first++).run(batch);
        }
        while (end > first && !stages.get(end - 1).ordered()) {
            end--;
        }
        List<Stage> ordered = stages.subList(first, end);
        if (!ordered.isEmpty()) {
            inTurn.accept(() -> ordered.forEach(stage -> stage.run(batch)));
        }
        stages.subList(end, stages.size()).forEach(stage -> stage.run(batch));
    }

    /** Ends a source, so that the next one starts with no carried values. */
    public void finish() {
        stages.forEach(Stage::finish);
    }

    /** The slots that fields fill. */
    public List<Slot> readSlots() {
        return bindings.stream().map(Fields.Binding::slot).toList();
    }

    /** Whether a column is read from the record's first field, which no fault further on can shift. */
    public boolean comesFirst(String column) {
        return bindings.stream()
                .anyMatch(
                        binding -> binding.field() == 0 && binding.slot().name().equals(column));
    }

    /** Whether a field goes into a column of text. */
    public boolean isReadAsText(int field) {
        return bindings.stream()
                .anyMatch(binding ->
                        binding.field() == field && binding.slot().type().kind().isText());
    }
}

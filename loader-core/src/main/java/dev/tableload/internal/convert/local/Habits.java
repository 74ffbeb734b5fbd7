package dev.tableload.internal.convert.local;

import dev.tableload.internal.source.RecordSource;
import dev.tableload.internal.source.Shape;
import dev.tableload.spec.Conversion;

/** How one source writes what is not a plain value. All its fields' readers share this. */
public record Habits(Shape shape, Markers markers, Currencies currencies, Respelling respelling) {
    /** {@code inferred} says that the types are, or were, those that {@code --create} gives. */
    public static Habits of(RecordSource source, Conversion stated, boolean inferred) {
        return new Habits(
                source.shape(),
                new Markers(source, stated.nulls(), inferred),
                new Currencies(source),
                new Respelling(stated.locale()));
    }
}

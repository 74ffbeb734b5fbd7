package dev.tableload.internal.write;

import static java.util.Objects.requireNonNull;

import dev.tableload.internal.batch.Batch;
import dev.tableload.internal.jdbc.Savepoint;
import dev.tableload.internal.rows.Screen;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;

/** A sink's use of its table's {@link Screen}, which is looked for only once it is needed. No statement may be open then. */
final class Screening {
    private final Supplier<Optional<Screen>> finder;
    private final boolean required;
    private final Savepoint savepoint;
    private boolean sought;
    private @Nullable Screen screen;

    /** A screen is {@code required} if it stands in for a foreign key that has been dropped. */
    Screening(Supplier<Optional<Screen>> finder, boolean required, Savepoint savepoint) {
        this.finder = finder;
        this.required = required;
        this.savepoint = savepoint;
    }

    boolean exists() {
        if (!sought) {
            sought = true;
            screen = finder.get().orElse(null);
        }
        return screen != null;
    }

    /** Whether a batch may break a dropped key, and so must be screened even if nothing has failed. */
    boolean doubts(Batch batch) {
        return required && !(exists() && requireNonNull(screen).vouchesFor(batch));
    }

    List<Screen.Verdict> judge(Batch batch) {
        int[] rows = batch.liveRows();
        if (rows.length == 0 || !exists()) {
            return List.of();
        }
        if (required) {
            return requireNonNull(screen).judge(batch, rows);
        }
        savepoint.set();
        try {
            return requireNonNull(screen).judge(batch, rows);
        } catch (JdbiException e) {
            // A check may itself fail on a value, by dividing by zero for one; bisection then finds the row.
            savepoint.rollBackAfter(e);
            return List.of();
        }
    }

    void landed(Batch batch) {
        if (screen != null) {
            screen.landed(batch);
        }
    }
}

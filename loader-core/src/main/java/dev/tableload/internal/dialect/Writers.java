package dev.tableload.internal.dialect;

import dev.tableload.internal.convert.Spelling;
import dev.tableload.internal.jdbc.Session;
import dev.tableload.internal.rows.DroppedIndexes;
import dev.tableload.internal.rows.KeyedRows;
import dev.tableload.internal.rows.RowWriter;
import dev.tableload.internal.rows.Screen;
import dev.tableload.internal.table.Target;
import dev.tableload.spec.WriteMethod;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The ways in which rows reach a table. */
public interface Writers {
    /** The fastest way to insert, or the one asked for. */
    RowWriter inserter(Session session, Target target, @Nullable WriteMethod method, Spelling spelling);

    KeyedRows keyedRows(Session session, Target target);

    /** A way to find refused rows without writing them, if this database and table allow one. */
    Optional<Screen> screen(Session session, Target target);

    /** Drops the indexes and keys that can be built again exactly, after the rows. Empty if there are none. */
    Optional<DroppedIndexes> dropIndexes(Session session, List<Target> targets, DroppedIndexes.Scope scope);
}

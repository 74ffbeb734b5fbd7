package dev.tableload.internal.table;

import dev.tableload.row.Code;
import java.util.List;

/** A rule that the database enforces on a table's rows. */
public sealed interface Constraint permits Key, ForeignKey, Check {
    /** As users see it. */
    String name();

    /** The columns that it reads, by the names that users see. */
    List<String> columns();

    /** The name by which the database's errors refer to it. */
    String nameInErrors();

    /** The code of a reject that breaks it. */
    Code code();
}

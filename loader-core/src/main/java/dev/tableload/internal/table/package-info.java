/** A table as any database can describe it. There is no JDBC here, and no vendor's SQL. */
@NullMarked
package dev.tableload.internal.table;

import org.jspecify.annotations.NullMarked;

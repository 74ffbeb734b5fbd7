/** Compares a database's tables with their copies. */
@NullMarked
package dev.tableload.internal.migrate.verify;

import org.jspecify.annotations.NullMarked;

/** A source of connections with its dialect, and transactions on it. */
@NullMarked
package dev.tableload.internal.database;

import org.jspecify.annotations.NullMarked;

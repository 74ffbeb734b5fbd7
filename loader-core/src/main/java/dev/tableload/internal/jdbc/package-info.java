/** Connections, JDBI handles and savepoints. */
@NullMarked
package dev.tableload.internal.jdbc;

import org.jspecify.annotations.NullMarked;

/** Copies a database's tables through the engine. */
@NullMarked
package dev.tableload.internal.migrate;

import org.jspecify.annotations.NullMarked;

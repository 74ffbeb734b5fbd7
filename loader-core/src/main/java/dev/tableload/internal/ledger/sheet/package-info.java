/** Rejects as a sheet that a person edits, and the way back. */
@NullMarked
package dev.tableload.internal.ledger.sheet;

import org.jspecify.annotations.NullMarked;

/** Keeping rows from landing twice. */
@NullMarked
package dev.tableload.internal.ledger.admission;

import org.jspecify.annotations.NullMarked;

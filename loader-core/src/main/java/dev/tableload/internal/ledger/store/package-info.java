/** The ledger's tables, and the statements on them. */
@NullMarked
package dev.tableload.internal.ledger.store;

import org.jspecify.annotations.NullMarked;

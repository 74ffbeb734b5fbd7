/** Keeping, fixing and replaying rejects. */
@NullMarked
package dev.tableload.internal.ledger.repair;

import org.jspecify.annotations.NullMarked;

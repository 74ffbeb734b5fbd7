/** The loads and rejects that the target database keeps. */
@NullMarked
package dev.tableload.internal.ledger;

import org.jspecify.annotations.NullMarked;

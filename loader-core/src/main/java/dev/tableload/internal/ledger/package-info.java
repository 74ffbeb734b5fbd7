/** The loads and rejects that the target database keeps, on JDBI and Flyway. */
@NullMarked
package dev.tableload.internal.ledger;

import org.jspecify.annotations.NullMarked;

/** A load as an HTML page. */
@NullMarked
package dev.tableload.internal.ledger.report;

import org.jspecify.annotations.NullMarked;

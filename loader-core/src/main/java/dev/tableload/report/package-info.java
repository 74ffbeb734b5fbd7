/** What a load did, and the ledger that remembers it. */
@NullMarked
package dev.tableload.report;

import org.jspecify.annotations.NullMarked;

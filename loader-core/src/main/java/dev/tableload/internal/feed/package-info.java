/** What recurring feeds need of the database: lookups, the comparison with stored rows, and a sync's removals. */
@NullMarked
package dev.tableload.internal.feed;

import org.jspecify.annotations.NullMarked;

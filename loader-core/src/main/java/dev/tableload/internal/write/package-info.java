/** Sinks: they write batches with the result of writing the rows one at a time. */
@NullMarked
package dev.tableload.internal.write;

import org.jspecify.annotations.NullMarked;

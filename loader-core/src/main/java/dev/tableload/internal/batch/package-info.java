/** A slice of the input in memory: its bytes, its records' fields and their typed values. */
@NullMarked
package dev.tableload.internal.batch;

import org.jspecify.annotations.NullMarked;

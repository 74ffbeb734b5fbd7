/** Delimited text. */
@NullMarked
package dev.tableload.internal.source.csv;

import org.jspecify.annotations.NullMarked;

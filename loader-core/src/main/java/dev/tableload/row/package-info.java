/** Rows, and what can be wrong with them. */
@NullMarked
package dev.tableload.row;

import org.jspecify.annotations.NullMarked;

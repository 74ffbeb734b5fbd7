/** Tableload as a sink of Spark's. */
@NullMarked
package dev.tableload.spark;

import org.jspecify.annotations.NullMarked;

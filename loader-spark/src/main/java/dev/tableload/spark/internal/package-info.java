/** The sink's parts, on Spark's driver and in its tasks. */
@NullMarked
package dev.tableload.spark.internal;

import org.jspecify.annotations.NullMarked;

/** A query's rows as a load's records. */
@NullMarked
package dev.tableload.internal.query;

import org.jspecify.annotations.NullMarked;

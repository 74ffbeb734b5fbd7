/** A schema from the values themselves. */
@NullMarked
package dev.tableload.internal.convert.infer;

import org.jspecify.annotations.NullMarked;

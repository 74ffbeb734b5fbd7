/** Text to typed values: one converter for each type, local spellings, and type inference. */
@NullMarked
package dev.tableload.internal.convert;

import org.jspecify.annotations.NullMarked;

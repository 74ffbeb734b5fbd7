/** Dates and times in a pattern that the user states. */
@NullMarked
package dev.tableload.internal.convert.pattern;

import org.jspecify.annotations.NullMarked;

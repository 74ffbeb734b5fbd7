/** Loads files into database tables. Start with {@link dev.tableload.Loader}. */
@NullMarked
package dev.tableload;

import org.jspecify.annotations.NullMarked;

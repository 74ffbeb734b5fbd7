/** What differs between databases, as small interfaces. */
@NullMarked
package dev.tableload.internal.dialect;

import org.jspecify.annotations.NullMarked;

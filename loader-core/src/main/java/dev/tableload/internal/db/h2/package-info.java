/** H2. */
@NullMarked
package dev.tableload.internal.db.h2;

import org.jspecify.annotations.NullMarked;

/** Everything that is resolved, and every mistake that is found, before the first row. */
@NullMarked
package dev.tableload.internal.plan;

import org.jspecify.annotations.NullMarked;

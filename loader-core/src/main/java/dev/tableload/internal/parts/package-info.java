/** Loads that several processes make together, each committing one part. */
@NullMarked
package dev.tableload.internal.parts;

import org.jspecify.annotations.NullMarked;

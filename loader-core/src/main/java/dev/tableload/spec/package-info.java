/** What to load, and how: immutable, and validated when built. */
@NullMarked
package dev.tableload.spec;

import org.jspecify.annotations.NullMarked;

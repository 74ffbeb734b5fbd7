/** Text in columns of fixed width. */
@NullMarked
package dev.tableload.internal.source.fixed;

import org.jspecify.annotations.NullMarked;

/** What all sources of plain text share. */
@NullMarked
package dev.tableload.internal.source.text;

import org.jspecify.annotations.NullMarked;

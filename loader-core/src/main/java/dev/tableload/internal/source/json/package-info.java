/** JSON arrays and JSON lines. */
@NullMarked
package dev.tableload.internal.source.json;

import org.jspecify.annotations.NullMarked;

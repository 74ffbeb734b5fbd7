/** Files, archives and streams as bytes. */
@NullMarked
package dev.tableload.internal.source.input;

import org.jspecify.annotations.NullMarked;

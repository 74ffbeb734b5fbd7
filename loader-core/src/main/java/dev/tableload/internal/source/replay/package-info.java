/** Stored rejects as records. */
@NullMarked
package dev.tableload.internal.source.replay;

import org.jspecify.annotations.NullMarked;

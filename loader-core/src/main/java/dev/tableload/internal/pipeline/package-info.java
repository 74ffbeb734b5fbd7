/** Worker threads that turn a source into batches, in order. */
@NullMarked
package dev.tableload.internal.pipeline;

import org.jspecify.annotations.NullMarked;

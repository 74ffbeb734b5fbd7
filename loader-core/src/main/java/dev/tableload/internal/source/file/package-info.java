/** Files as a load's dataset, each in its own format. */
@NullMarked
package dev.tableload.internal.source.file;

import org.jspecify.annotations.NullMarked;

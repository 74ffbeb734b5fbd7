/** Runs a job from its plan to its reports. {@code JobRun} shows the whole of that. */
@NullMarked
package dev.tableload.internal.engine;

import org.jspecify.annotations.NullMarked;

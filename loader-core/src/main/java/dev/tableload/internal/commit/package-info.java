/** The ways in which a job's rows become final. */
@NullMarked
package dev.tableload.internal.commit;

import org.jspecify.annotations.NullMarked;

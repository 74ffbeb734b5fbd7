/** What the commands print and write. */
@NullMarked
package dev.tableload.cli.output;

import org.jspecify.annotations.NullMarked;

/** Times Tableload beside its peers, and checks every answer. */
@NullMarked
package dev.tableload.benchmark;

import org.jspecify.annotations.NullMarked;

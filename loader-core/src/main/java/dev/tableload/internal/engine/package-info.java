/** Threads, transactions and accounting. */
@NullMarked
package dev.tableload.internal.engine;

import org.jspecify.annotations.NullMarked;

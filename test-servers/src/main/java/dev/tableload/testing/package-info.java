/** Throw-away database servers, on the loopback address, for the tests and the benchmark. */
@NullMarked
package dev.tableload.testing;

import org.jspecify.annotations.NullMarked;

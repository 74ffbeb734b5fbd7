/** Where records come from, and how their header is found. */
@NullMarked
package dev.tableload.internal.source;

import org.jspecify.annotations.NullMarked;

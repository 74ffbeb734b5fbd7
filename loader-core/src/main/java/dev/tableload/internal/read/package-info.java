/** Bytes to records: CSV, fixed width, JSON and plugged-in formats. */
@NullMarked
package dev.tableload.internal.read;

import org.jspecify.annotations.NullMarked;

/** What one file's text means beyond its plain values: markers for missing values, currency signs, and names of months. */
@NullMarked
package dev.tableload.internal.convert.local;

import org.jspecify.annotations.NullMarked;

/** Names, values and JSON as text. */
@NullMarked
package dev.tableload.internal.text;

import org.jspecify.annotations.NullMarked;

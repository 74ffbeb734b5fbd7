/** Plugged-in formats whose values have types, such as workbooks. */
@NullMarked
package dev.tableload.internal.source.typed;

import org.jspecify.annotations.NullMarked;

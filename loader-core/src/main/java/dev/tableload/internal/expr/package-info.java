/** The expression language: parsed, type-checked and compiled to closures before the first row. */
@NullMarked
package dev.tableload.internal.expr;

import org.jspecify.annotations.NullMarked;

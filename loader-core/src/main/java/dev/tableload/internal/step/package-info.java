/** What is done to rows after conversion: the user's steps, then defaults and field rules. */
@NullMarked
package dev.tableload.internal.step;

import org.jspecify.annotations.NullMarked;

/** The narrow interfaces through which a database takes rows and refuses them. */
@NullMarked
package dev.tableload.internal.rows;

import org.jspecify.annotations.NullMarked;

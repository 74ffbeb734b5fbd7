/** Schemas from tables, and tables from schemas. */
@NullMarked
package dev.tableload.internal.ddl;

import org.jspecify.annotations.NullMarked;

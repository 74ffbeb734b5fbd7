/** PostgreSQL: binary COPY, screening, and building indexes after the rows. */
@NullMarked
package dev.tableload.internal.db.postgres;

import org.jspecify.annotations.NullMarked;

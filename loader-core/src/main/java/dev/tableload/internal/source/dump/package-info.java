/** The text that PostgreSQL's COPY and MySQL's INTO OUTFILE write. */
@NullMarked
package dev.tableload.internal.source.dump;

import org.jspecify.annotations.NullMarked;

/** Excel and Parquet, on the public {@link dev.tableload.spi.Format} interface. */
@NullMarked
package dev.tableload.formats.internal;

import org.jspecify.annotations.NullMarked;

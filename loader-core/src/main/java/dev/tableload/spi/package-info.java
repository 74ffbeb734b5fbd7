/** What users implement: filters, processors and functions. */
@NullMarked
package dev.tableload.spi;

import org.jspecify.annotations.NullMarked;

/** Java records and maps as a source. */
@NullMarked
package dev.tableload.internal.source.objects;

import org.jspecify.annotations.NullMarked;

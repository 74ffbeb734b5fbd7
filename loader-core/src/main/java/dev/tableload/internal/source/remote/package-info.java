/** Fetching files from other machines. */
@NullMarked
package dev.tableload.internal.source.remote;

import org.jspecify.annotations.NullMarked;

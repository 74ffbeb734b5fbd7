/** Tables, writers and the isolation of refused rows, for any database. */
@NullMarked
package dev.tableload.internal.db;

import org.jspecify.annotations.NullMarked;

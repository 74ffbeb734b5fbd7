/** MariaDB. */
@NullMarked
package dev.tableload.internal.db.mariadb;

import org.jspecify.annotations.NullMarked;

/** What a good row is: entities, their fields and types. */
@NullMarked
package dev.tableload.schema;

import org.jspecify.annotations.NullMarked;

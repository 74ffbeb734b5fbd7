/** A load with its table and its sources' plans. */
@NullMarked
package dev.tableload.internal.engine.planning;

import org.jspecify.annotations.NullMarked;

/** What users are told about a load, while it runs and afterwards. */
@NullMarked
package dev.tableload.internal.engine.report;

import org.jspecify.annotations.NullMarked;

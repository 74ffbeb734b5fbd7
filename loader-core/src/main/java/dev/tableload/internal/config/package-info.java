/** Schemas, settings and jobs to and from YAML, JSON and XML. */
@NullMarked
package dev.tableload.internal.config;

import org.jspecify.annotations.NullMarked;

/** XML documents whose elements are records. */
@NullMarked
package dev.tableload.internal.source.xml;

import org.jspecify.annotations.NullMarked;

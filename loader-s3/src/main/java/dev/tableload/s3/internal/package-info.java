/** Files in S3, and in stores that speak its protocol. */
@NullMarked
package dev.tableload.s3.internal;

import org.jspecify.annotations.NullMarked;

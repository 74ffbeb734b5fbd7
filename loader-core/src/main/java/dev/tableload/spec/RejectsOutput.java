package dev.tableload.spec;

import java.io.OutputStream;
import java.nio.file.Path;

/** Where a load writes its rejected records, in their source's own format, once it has committed. */
public sealed interface RejectsOutput {
    /** A file, which replaces any that has its name. */
    record ToFile(Path file) implements RejectsOutput {}

    /** A stream, which is not closed. */
    record ToStream(OutputStream stream) implements RejectsOutput {}
}

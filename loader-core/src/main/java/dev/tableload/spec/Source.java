package dev.tableload.spec;

import java.io.InputStream;
import java.nio.file.Path;

/** Where records come from. */
public sealed interface Source {
    /** The name in messages and in the ledger. */
    String name();

    static Source of(Path path) {
        return new FromPath(path);
    }

    /** A stream, which is read to its end into a temporary file and not closed. */
    static Source of(String name, InputStream stream) {
        return new FromStream(name, stream);
    }

    /** A file, the files in a folder, or those that match a glob in the last part of the path. */
    record FromPath(Path path) implements Source {
        @Override
        public String name() {
            return path.toString();
        }
    }

    /** See {@link Source#of(String, InputStream)}. */
    record FromStream(String name, InputStream stream) implements Source {}
}

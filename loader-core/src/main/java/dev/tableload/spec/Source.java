package dev.tableload.spec;

import java.io.InputStream;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;

/** Where records come from. */
public sealed interface Source {
    /** The name in messages and in the ledger. */
    String name();

    static Source of(Path path) {
        return new FromPath(path);
    }

    /**
     * A file, folder or glob as a user typed it, relative to a folder. Unlike a {@link Path}, this can name a glob on Windows,
     * whose paths cannot hold {@code *} or {@code ?}.
     */
    static Source in(Path folder, String name) {
        try {
            return of(folder.resolve(name));
        } catch (InvalidPathException e) {
            int last = Math.max(name.lastIndexOf('/'), name.lastIndexOf('\\')) + 1;
            return new FromGlob(folder.resolve(name.substring(0, last)), name.substring(last));
        }
    }

    /** A stream, which is read to its end into a temporary file and not closed. */
    static Source of(String name, InputStream stream) {
        return new FromStream(name, stream);
    }

    /**
     * Java records, or maps with text keys. Their names are matched as headers are, and their values keep their types.
     * A collection must not change during the load. Any other iterable is read once, into a temporary file.
     */
    static Source of(String name, Iterable<?> records) {
        return new FromObjects(name, records);
    }

    /** A query's rows, from the database at a URL. The query runs once, in a transaction that only reads. */
    static Source query(String url, String sql) {
        return new FromQuery(url, sql);
    }

    /** See {@link Source#query}. */
    record FromQuery(String url, String sql) implements Source {
        @Override
        public String name() {
            return "query";
        }

        /** Leaves out the URL, which may hold a password. */
        @Override
        public String toString() {
            return sql;
        }
    }

    /** A file, the files in a folder, or those that match a glob in the last part of the path. */
    record FromPath(Path path) implements Source {
        @Override
        public String name() {
            return path.toString();
        }
    }

    /** The files of a folder whose names match a glob. */
    record FromGlob(Path folder, String glob) implements Source {
        @Override
        public String name() {
            return folder.toString().isEmpty()
                    ? glob
                    : folder + folder.getFileSystem().getSeparator() + glob;
        }
    }

    /** See {@link Source#of(String, InputStream)}. */
    record FromStream(String name, InputStream stream) implements Source {}

    /** See {@link Source#of(String, Iterable)}. */
    record FromObjects(String name, Iterable<?> records) implements Source {
        /** Leaves out the records, which may be millions. */
        @Override
        public String toString() {
            return name;
        }
    }
}

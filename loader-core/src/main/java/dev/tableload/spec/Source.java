package dev.tableload.spec;

import java.io.InputStream;
import java.net.URI;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Pattern;

/** Where records come from. */
public sealed interface Source {
    /** The name in messages and in the ledger. */
    String name();

    static Source of(Path path) {
        return new FromPath(path);
    }

    /**
     * A file, folder, glob or URL as a user typed it, relative to a folder. Unlike a {@link Path}, this can name a glob on Windows,
     * whose paths cannot hold {@code *} or {@code ?}.
     */
    static Source in(Path folder, String name) {
        if (FromUrl.SCHEME.matcher(name).lookingAt()) {
            return new FromUrl(name);
        }
        try {
            return of(folder.resolve(name));
        } catch (InvalidPathException e) {
            int last = Math.max(name.lastIndexOf('/'), name.lastIndexOf('\\')) + 1;
            return new FromGlob(folder.resolve(name.substring(0, last)), name.substring(last));
        }
    }

    /** A file at an {@code http}, {@code https} or {@code s3} URL, or in any installed {@code java.nio} file system. It is fetched once. */
    static Source of(URI url) {
        return new FromUrl(url.toString());
    }

    /** See {@link Source#of(URI)}. It is text, since a glob is no valid URI. */
    record FromUrl(String url) implements Source {
        private static final Pattern SCHEME = Pattern.compile("(?i)(?!jdbc:)(jar:)?[a-z][a-z0-9+]+://");

        /** Without any user, password and query. In an object store, a question mark is part of a glob. */
        @Override
        public String name() {
            String plain =
                    url.matches("(?is)https?:.*|.*\\?.*=.*") ? url.replaceFirst("(?s)[?#][^@]*$|\\?.*", "") : url;
            return plain.replaceFirst("(?s)(?<=://)(?:[^/]*|[^/]*:(?!\\d+/).*)@", "");
        }

        public String scheme() {
            return url.substring(0, Math.max(0, url.indexOf(':'))).toLowerCase(Locale.ROOT);
        }

        @Override
        public String toString() {
            return name();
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

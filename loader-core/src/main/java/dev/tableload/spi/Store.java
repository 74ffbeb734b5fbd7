package dev.tableload.spi;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/**
 * A place that files are fetched from by their URLs, found by {@link java.util.ServiceLoader}. Each load has one of its own.
 * After an {@link IOException} the load tries again. Any other failure is final, and its message is shown after the file's name.
 */
public interface Store extends AutoCloseable {
    /** The schemes of its URLs, in lower case, such as {@code s3}. */
    List<String> schemes();

    /** Whether it has folders, so that a URL may be a glob or end in a slash. */
    default boolean lists() {
        return false;
    }

    /** The URLs of all files that begin so. Unless it is {@code deep}, those with a further slash are left out. */
    default List<String> list(String beginning, boolean deep) throws IOException {
        throw new UnsupportedOperationException();
    }

    /** Starts on a file's bytes. A read must fail in the end if nothing comes. */
    Download open(String url) throws IOException;

    /**
     * A file on its way.
     *
     * @param size in bytes, or -1 if it is not known
     * @param gzipped whether it was packed only for the transfer
     */
    record Download(InputStream stream, long size, boolean gzipped) {}

    @Override
    default void close() {}
}

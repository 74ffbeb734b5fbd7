package dev.tableload.internal.text;

import dev.tableload.row.LoadException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;

/** Files that no crash leaves behind. */
public final class TemporaryFiles {
    private TemporaryFiles() {}

    public static FileChannel open(String suffix) throws IOException {
        return FileChannel.open(
                Files.createTempFile("tableload", suffix),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
    }

    public static LoadException failure(IOException e) {
        return new LoadException(
                "cannot use a temporary file in " + System.getProperty("java.io.tmpdir") + ": " + e.getMessage()
                        + "; make room there, or set java.io.tmpdir",
                e);
    }
}

package dev.tableload.internal.text;

import dev.tableload.row.LoadException;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;

/** Words for a file that cannot be read or written. */
public final class FileErrors {
    private FileErrors() {}

    public static LoadException of(String name, IOException e) {
        String finding = e instanceof NoSuchFileException
                ? "no such file; check the path"
                : e instanceof AccessDeniedException
                        ? "permission denied; check the file's owner and mode"
                        : e instanceof EOFException
                                ? "the file ends too early; copy or download it again"
                                : e.getMessage();
        return new LoadException(name + ": " + finding, e);
    }
}

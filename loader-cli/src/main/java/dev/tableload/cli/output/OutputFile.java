package dev.tableload.cli.output;

import dev.tableload.row.LoadException;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.function.Function;

/** Writes a file so that a failure leaves any earlier one as it was. */
public final class OutputFile {
    private OutputFile() {}

    public static <T> T write(Path file, Function<Writer, T> content) {
        Path part = file.resolveSibling(file.getFileName() + ".part");
        try {
            // A device or a pipe must be written to, and never replaced.
            boolean special = Files.exists(file) && !Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS);
            T result;
            try (Writer out = Files.newBufferedWriter(special ? file : part)) {
                result = content.apply(out);
            }
            if (!special) {
                Files.move(part, file, StandardCopyOption.REPLACE_EXISTING);
            }
            return result;
        } catch (IOException e) {
            throw new LoadException(
                    file + " cannot be written; check that its folder exists, and has room and permission", e);
        } finally {
            part.toFile().delete();
        }
    }
}

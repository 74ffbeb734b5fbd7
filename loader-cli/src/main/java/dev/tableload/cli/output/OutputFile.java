package dev.tableload.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tableload.row.LoadException;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.function.Function;

/** Writes a file so that a failure leaves any earlier one as it was. */
public final class OutputFile {
    private OutputFile() {}

    /** The content must flush what it writes. */
    public static <T> T write(Path file, Function<Writer, T> content) {
        return writeBytes(file, bytes -> content.apply(new BufferedWriter(new OutputStreamWriter(bytes, UTF_8))));
    }

    public static <T> T writeBytes(Path file, Function<OutputStream, T> content) {
        Path part = file.resolveSibling(file.getFileName() + ".part");
        try {
            // A device or a pipe must be written to, and never replaced.
            boolean special = Files.exists(file) && !Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS);
            T result;
            try (OutputStream out = Files.newOutputStream(special ? file : part)) {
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

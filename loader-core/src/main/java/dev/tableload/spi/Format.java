package dev.tableload.spi;

import dev.tableload.schema.FieldDef;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A file format with typed values, found by {@link java.util.ServiceLoader}. Its records go through the same converters,
 * steps and ledger as those of a CSV file.
 */
public interface Format {
    /** The name for {@code --format}. */
    String name();

    /** Endings of file names, in lower case and without the dot. */
    List<String> extensions();

    /** Starts reading; a load may do so several times. An exception's message is shown after the file's name. */
    Cursor open(Path file, @Nullable String sheet) throws IOException;

    /** Whether it has {@link #create}. If not, its rejects are handed back as CSV. */
    default boolean writes() {
        return false;
    }

    /**
     * Starts a file of this format, and writes its header. Closing the output does not close the stream.
     *
     * @param hidden the places of the columns that a person need not see
     */
    default Output create(OutputStream out, String sheet, List<String> headers, Set<Integer> hidden)
            throws IOException {
        throw new UnsupportedOperationException();
    }

    /** Takes a new file's rows. */
    interface Output extends Closeable {
        /** Each value is text, a {@code BigDecimal} or null. {@code faulty} has the places of those to mark, where the format can. */
        void add(List<? extends @Nullable Object> values, Set<Integer> faulty) throws IOException;
    }

    /** One pass over a file. */
    interface Cursor extends Closeable {
        /** The fields, with their types if known. Empty if the header is among the records, as in a spreadsheet. */
        List<FieldDef> fields();

        /** Gives the next record's values in order, and returns its line or row number; or returns 0 at the end. */
        long next(Cells cells) throws IOException;

        /** The share of the file that has been read, from 0 to 1; 0 if that is unknown. */
        default double progress() {
            return 0;
        }
    }

    /** Takes a record's values. Local spellings apply only to text. */
    interface Cells {
        /** Any of the Java types that {@link dev.tableload.row.Row} lists, a {@code Float}, a {@code Map}, or null. */
        void value(@Nullable Object value);

        /** Text in UTF-8, without making a string of it. */
        void text(ByteBuffer utf8);

        /** The number {@code unscaled / 10^scale}, without making an object of it. */
        void number(long unscaled, int scale);

        /** A field that this record does not have, so that its column takes its default. */
        void absent();

        /** A cell that holds an error, such as {@code #DIV/0!}. It rejects its row, unless it is a null marker. */
        void error(String text);
    }
}

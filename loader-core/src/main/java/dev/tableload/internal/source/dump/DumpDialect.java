package dev.tableload.internal.source.dump;

import static java.util.Objects.requireNonNullElse;

import dev.tableload.internal.batch.Words;
import dev.tableload.row.LoadException;
import dev.tableload.spec.Reading;
import java.util.List;

/**
 * The marks of a dump, in which a backslash takes the meaning from the byte after it, or gives it another.
 *
 * @param quote what MySQL's {@code ENCLOSED BY} named, or a number that equals no byte
 */
public record DumpDialect(boolean mysql, byte delimiter, int quote) {
    public static final List<String> FORMATS = List.of("pgcopy", "mysql");

    static final long BACKSLASHES = Words.spread('\\');

    public static DumpDialect of(String format, Reading reading) {
        String delimiter = requireNonNullElse(reading.delimiter(), "\t");
        if (!delimiter.matches("[\\x01-\\x7F&&[^\\\\]]")) {
            throw new LoadException("the delimiter of a dump is one ASCII character, and not a backslash");
        }
        Character quote = reading.quoteStated() ? reading.quote() : null;
        return new DumpDialect(format.equals("mysql"), (byte) delimiter.charAt(0), quote == null ? 256 : quote);
    }

    /** Where the field that starts here ends: at a delimiter, a line feed or the limit. */
    int fieldEnd(byte[] bytes, int from, int limit) {
        boolean enclosed = from < limit && bytes[from] == quote;
        long marks = Words.spread(enclosed ? quote : delimiter);
        int at = enclosed ? from + 1 : from;
        while ((at = Words.findOrControl(bytes, at, limit, marks, BACKSLASHES)) < limit) {
            if (enclosed && bytes[at] == quote) {
                enclosed = false;
                marks = Words.spread(delimiter);
            } else if (!enclosed && (bytes[at] == delimiter || bytes[at] == '\n')) {
                return at;
            }
            at = Math.min(limit, at + (bytes[at] == '\\' ? 2 : 1));
        }
        return limit;
    }
}

package dev.tableload.internal.source.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tableload.internal.batch.Bytes;
import dev.tableload.internal.batch.Words;
import dev.tableload.internal.source.text.TextReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The marks of a delimited file, and the one rule for where a quoted value ends. */
public final class CsvDialect {
    static final int BROKEN = -2;
    static final int UNCLOSED = -3;

    /** Stands for no mark; it equals no byte. */
    private static final int NONE = 256;

    final String separator;
    /** Its first byte, which for most separators is all of it. */
    final byte delimiter;

    private final byte[] mark;
    final int quote;
    final int escape;
    final long quotes;
    final long escapes;

    public CsvDialect(String separator, @Nullable Character quote, @Nullable Character escape) {
        this.separator = separator;
        this.mark = separator.getBytes(UTF_8);
        this.delimiter = mark[0];
        this.quote = quote == null ? NONE : quote;
        this.escape = escape == null || escape.equals(quote) ? NONE : escape;
        this.quotes = Words.spread(this.quote);
        this.escapes = this.escape == NONE ? quotes : Words.spread(this.escape);
    }

    /** The separator's length in bytes. */
    int length() {
        return mark.length;
    }

    boolean isSeparator(byte[] bytes, int at, int limit) {
        return bytes[at] == delimiter
                && (mark.length == 1
                        || (at + mark.length <= limit
                                && Arrays.equals(bytes, at, at + mark.length, mark, 0, mark.length)));
    }

    /** The place of the next separator, or {@code limit}. */
    int nextSeparator(byte[] bytes, int from, int limit) {
        long first = Words.spread(delimiter);
        int at = Words.find(bytes, from, limit, first);
        while (at < limit && !isSeparator(bytes, at, limit)) {
            at = Words.find(bytes, at + 1, limit, first);
        }
        return at;
    }

    /** Whether it is a space or a tab, and not the whole separator. */
    boolean isPadding(byte b) {
        return (b == ' ' || b == '\t') && (b != delimiter || mark.length > 1);
    }

    /** Whether the byte here only protects the next one, inside quotes. */
    boolean isEscape(byte[] bytes, int at, int limit) {
        return at + 1 < limit
                && (bytes[at] == quote
                        ? bytes[at + 1] == quote
                        : bytes[at] == escape && (bytes[at + 1] == quote || bytes[at + 1] == escape));
    }

    /**
     * The place of the quote that closes a value whose text starts at {@code from}. It is {@link #BROKEN} if more text
     * follows that quote, {@link #UNCLOSED} if there is none, and {@link TextReader#MORE} if later bytes decide.
     */
    int closingQuote(byte[] bytes, int from, int limit, boolean complete) {
        int at = from;
        while ((at = Words.findOrControl(bytes, at, limit, quotes, escapes)) < limit) {
            if (isEscape(bytes, at, limit)) {
                at += 2;
            } else if (bytes[at] != quote) {
                at++;
            } else {
                int next = at + 1;
                while (next < limit && isPadding(bytes[next]) && !isSeparator(bytes, next, limit)) {
                    next++;
                }
                if (!complete && next + mark.length > limit) {
                    return TextReader.MORE;
                }
                if (next == limit) {
                    return at;
                }
                return isSeparator(bytes, next, limit) || bytes[next] == '\n' || bytes[next] == '\r' ? at : BROKEN;
            }
        }
        return complete ? UNCLOSED : TextReader.MORE;
    }

    /** A quote anywhere else in a value is an ordinary character. */
    boolean opensValue(byte[] bytes, int recordStart, int at) {
        int before = at;
        while (before > recordStart && isPadding(bytes[before - 1]) && !followsSeparator(bytes, recordStart, before)) {
            before--;
        }
        return before == recordStart || followsSeparator(bytes, recordStart, before);
    }

    private boolean followsSeparator(byte[] bytes, int recordStart, int at) {
        return at - mark.length >= recordStart && isSeparator(bytes, at - mark.length, at);
    }

    /** Where the delimiters between a sound record's fields are. */
    List<Integer> borders(byte[] record) {
        byte[] bytes = Arrays.copyOf(record, record.length + Bytes.SLACK);
        List<Integer> borders = new ArrayList<>();
        for (int at = 0; at < record.length; at++) {
            if (bytes[at] == quote && opensValue(bytes, 0, at)) {
                at = Math.max(at, closingQuote(bytes, at + 1, record.length, true));
            } else if (isSeparator(bytes, at, record.length)) {
                borders.add(at);
                at += mark.length - 1;
            }
        }
        return borders;
    }

    /** Whether text that a person edited has its quotes in order, and no line end outside them. */
    public boolean isOneRecord(byte[] bytes, int from, int to) {
        for (int at = from; at < to; at++) {
            if (bytes[at] == quote && opensValue(bytes, from, at)) {
                at = closingQuote(bytes, at + 1, to, true);
            }
            if (at < 0 || bytes[at] == '\n' || bytes[at] == '\r') {
                return false;
            }
        }
        return true;
    }

    String describe() {
        return switch (separator) {
            case "," -> "commas";
            case ";" -> "semicolons";
            case "\t" -> "tabs";
            case "|" -> "bars";
            default -> "\"" + separator + "\"";
        };
    }
}

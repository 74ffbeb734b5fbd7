package dev.tableload.spec;

import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How bytes become records. Null means that it is recognised from the file. {@link LoadSpec.Builder} explains each. */
public record Reading(
        @Nullable String format,
        @Nullable String sheet,
        @Nullable String records,
        @Nullable String delimiter,
        @Nullable Character quote,
        boolean quoteStated,
        @Nullable Character escape,
        @Nullable String comment,
        @Nullable Charset encoding,
        boolean header,
        @Nullable Integer skip,
        int headerRows,
        int skipFooter,
        List<Integer> widths,
        @Nullable Path layout,
        List<String> fields,
        boolean trim) {
    public Reading {
        widths = List.copyOf(widths);
        fields = List.copyOf(fields);
        for (Character mark : Arrays.asList(quote, escape)) {
            if (mark != null && (mark > 127 || mark == '\n' || mark == '\r')) {
                throw new IllegalArgumentException(
                        "a quote or an escape must be one ASCII character, and not a line end");
            }
        }
        if (delimiter != null && !delimiter.matches("[^\\r\\n]{1,16}")) {
            throw new IllegalArgumentException("a delimiter has 1 to 16 characters, and no line end");
        }
        if (delimiter != null && quote != null && delimiter.indexOf(quote) >= 0) {
            throw new IllegalArgumentException("the delimiter and the quote must differ");
        }
        if ((skip != null && skip < 0) || skipFooter < 0 || headerRows < 1 || headerRows > 50) {
            throw new IllegalArgumentException("lines to skip cannot be negative, and a header has 1 to 50 rows");
        }
        if (widths.contains(0) || (!widths.isEmpty() && widths.stream().allMatch(width -> width < 0))) {
            throw new IllegalArgumentException("widths need a positive one, and none may be 0");
        }
        if (!widths.isEmpty() && layout != null) {
            throw new IllegalArgumentException("give widths or a layout, not both");
        }
        if (comment != null && comment.isEmpty()) {
            throw new IllegalArgumentException("a comment marker cannot be empty");
        }
    }

    /** The same marks and encoding, for a file that has one line of header at its top and nothing below its records. */
    public Reading withPlainHeader(boolean keepNames) {
        return withHeader(!keepNames, keepNames ? 1 : 0, 1, 0, keepNames ? fields : List.of());
    }

    /** The same, for a format that has no header. */
    public Reading withoutHeader() {
        return withHeader(false, skip, headerRows, skipFooter, fields);
    }

    private Reading withHeader(boolean has, @Nullable Integer above, int rows, int footer, List<String> names) {
        return new Reading(
                format,
                sheet,
                records,
                delimiter,
                quote,
                quoteStated,
                escape,
                comment,
                encoding,
                has,
                above,
                rows,
                footer,
                widths,
                layout,
                names,
                trim);
    }
}

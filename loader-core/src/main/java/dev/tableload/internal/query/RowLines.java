package dev.tableload.internal.query;

import static java.util.stream.Collectors.joining;

import dev.tableload.internal.source.typed.TypedSource;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A database's row as a line of CSV, which is how the ledger shows it. NULL is an empty field, and the empty text is in quotes. */
public final class RowLines {
    private static final Pattern FIELD = Pattern.compile(",(?:\"((?:[^\"]++|\"\")*+)\"|([^,]*+))");

    private RowLines() {}

    public static String write(List<@Nullable String> values) {
        return values.stream()
                .map(value -> value == null ? "" : value.isEmpty() ? "\"\"" : TypedSource.csv(value))
                .collect(joining(","));
    }

    public static List<@Nullable String> read(String line) {
        List<@Nullable String> values = new ArrayList<>();
        for (Matcher field = FIELD.matcher("," + line); field.find(); ) {
            values.add(
                    field.group(1) != null
                            ? field.group(1).replace("\"\"", "\"")
                            : field.group(2).isEmpty() ? null : field.group(2));
        }
        return values;
    }
}

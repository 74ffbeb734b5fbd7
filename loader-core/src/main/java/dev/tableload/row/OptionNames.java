package dev.tableload.row;

import static java.util.stream.Collectors.joining;

import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Says what the options in a message are called in a job file and in Java. */
final class OptionNames {
    private static final String LEGEND = "\nIn a job file and in Java, ";
    private static final Pattern OPTION = Pattern.compile("(?<![\\w-])--([a-z]+(?:-[a-z]+)*)");

    /** The options whose key and method are both their name in camel case. */
    private static final Set<String> REGULAR = Set.of(
            "create",
            "schema",
            "entity",
            "mode",
            "key",
            "max-rejects",
            "map",
            "ignore",
            "fields",
            "plugins",
            "format",
            "encoding",
            "delimiter",
            "quote",
            "escape",
            "comment",
            "skip",
            "header-rows",
            "skip-footer",
            "widths",
            "layout",
            "sheet",
            "records",
            "short-rows",
            "date-order",
            "decimal",
            "year-from",
            "zone",
            "round",
            "fill-required",
            "dry-run",
            "again",
            "resumable",
            "writers",
            "exclusive",
            "method",
            "batch-rows",
            "rejects-file",
            "locale",
            "lookup",
            "clean",
            "within",
            "retire",
            "max-removed",
            "newer",
            "expect");

    private static final Map<String, String> OTHERS = Map.ofEntries(
            Map.entry("table", "table and into()"),
            Map.entry("null", "nulls and nullMarker()"),
            Map.entry("pattern", "patterns and pattern()"),
            Map.entry("no-header", "header: false and header(false)"),
            Map.entry("no-ledger", "ledger: false and ledger(false)"),
            Map.entry("default", "the step default and defaultValue()"),
            Map.entry("check", "the step check and check()"),
            Map.entry("db", "db and Loader.connect()"),
            Map.entry("ledger-schema", "Loader.withLedgerSchema()"),
            Map.entry("into", "into()"),
            Map.entry("accept", "FixOptions.withAccepted()"),
            Map.entry("clear-steps", "clearSteps()"));

    private OptionNames() {}

    /** Empty for a message that names no option. */
    static String legend(String message) {
        String names = OPTION.matcher(message)
                .results()
                .map(found -> found.group(1))
                .distinct()
                .filter(option -> REGULAR.contains(option) || OTHERS.containsKey(option))
                .map(option -> "--" + option + " is "
                        + OTHERS.getOrDefault(option, camelCase(option) + " and " + camelCase(option) + "()"))
                .collect(joining("; "));
        return names.isEmpty() ? "" : LEGEND + names + ".";
    }

    private static String camelCase(String option) {
        return Pattern.compile("-(.)")
                .matcher(option)
                .replaceAll(letter -> letter.group(1).toUpperCase(Locale.ROOT));
    }

    /** For a message that quotes another exception's. */
    static String withoutLegend(String message) {
        return String.valueOf(message).replaceAll(LEGEND + "[^\n]*\\(\\w*\\)\\.", "");
    }
}

package dev.tableload.internal.ddl;

import static java.util.Objects.requireNonNullElse;

import dev.tableload.internal.dialect.Dialect;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Carries an expression of one database over to another, if it is plain enough to mean the same in both: columns, literals,
 * comparisons, and a few operators and functions.
 *
 * @param columns the quoted name in the new table for each column, by its name in lower case
 */
record PortableSql(Dialect from, Dialect to, Map<String, String> columns) {
    private static final Pattern QUOTED =
            Pattern.compile("(U&|\\b[a-zA-Z])?'((?:[^']++|'')*+)'|\"((?:[^\"]|\"\")++)\"|`((?:[^`]|``)++)`");
    private static final Pattern TOKEN = Pattern.compile(
            "'(\\d+)'|\"(\\d+)\"|([\\p{L}_][\\p{L}\\d_]*+)|\\d++(?:\\.\\d++)?|<>|[<>!]=|[-+*=<>(),]|\\s++");
    private static final Set<String> WORDS = Set.of(
            "CHECK",
            "AND",
            "OR",
            "NOT",
            "IS",
            "NULL",
            "IN",
            "BETWEEN",
            "TRUE",
            "FALSE",
            "CASE",
            "WHEN",
            "THEN",
            "ELSE",
            "END",
            "LOWER",
            "UPPER",
            "ABS",
            "COALESCE",
            "NULLIF",
            "CHAR_LENGTH",
            "CURRENT_TIMESTAMP",
            "CURRENT_DATE");

    /** An expression in standard SQL, and the literals and names that its numbers stand for. */
    private record Masked(String sql, List<Optional<String>> parts) {}

    private Masked mask(String sql) {
        List<Optional<String>> parts = new ArrayList<>();
        String masked = QUOTED.matcher(sql).replaceAll(found -> {
            boolean literal = found.group(2) != null;
            parts.add(
                    literal
                            ? from.ddl().literalText(requireNonNullElse(found.group(1), ""), found.group(2))
                            : Optional.of(
                                    found.group(3) != null
                                            ? found.group(3).replace("\"\"", "\"")
                                            : found.group(4).replace("``", "`")));
            return (literal ? "'%s'" : "\"%s\"").formatted(parts.size() - 1);
        });
        return new Masked(from.ddl().toStandard(masked), parts);
    }

    /** The value's text, if the expression is just a literal. */
    Optional<String> constant(String sql) {
        Masked masked = mask(sql);
        Matcher literal = Pattern.compile("\\(*+(?:'(\\d+)'|(-?[\\d.]+|(?i:true|false)))\\)*+")
                .matcher(masked.sql);
        if (!literal.matches()) {
            return Optional.empty();
        }
        return literal.group(1) == null
                ? Optional.of(literal.group(2))
                : masked.parts.get(Integer.parseInt(literal.group(1)));
    }

    Optional<String> translate(String sql) {
        Masked masked = mask(sql);
        StringBuilder out = new StringBuilder();
        Matcher token = TOKEN.matcher(masked.sql);
        for (int at = 0; at < masked.sql.length(); at = token.end()) {
            Optional<String> translated = token.region(at, masked.sql.length()).lookingAt()
                    ? translate(token, masked.parts)
                    : Optional.empty();
            if (translated.isEmpty()) {
                return Optional.empty();
            }
            out.append(translated.get());
        }
        return Optional.of(out.toString());
    }

    private Optional<String> translate(Matcher token, List<Optional<String>> parts) {
        if (token.group(1) != null) {
            return parts.get(Integer.parseInt(token.group(1))).map(to.syntax()::literal);
        }
        if (token.group(2) != null) {
            return parts.get(Integer.parseInt(token.group(2))).flatMap(this::column);
        }
        String word = token.group().toUpperCase(Locale.ROOT);
        if (token.group(3) == null || WORDS.contains(word)) {
            return Optional.of(to.ddl().word(word));
        }
        return word.equals("RANDOM_UUID") ? to.ddl().randomUuid() : column(token.group());
    }

    private Optional<String> column(String name) {
        return Optional.ofNullable(columns.get(name.toLowerCase(Locale.ROOT)));
    }
}

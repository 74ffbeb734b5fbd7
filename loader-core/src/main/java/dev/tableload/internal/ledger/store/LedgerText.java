package dev.tableload.internal.ledger.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.nio.charset.CharsetEncoder;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Users' text as a database can hold it. Where its encoding lacks a character, the ledger has <code>{{U+0141}}</code> for it,
 * because the reject for that very character must not fail to be stored.
 */
record LedgerText(Charset characters) {
    private static final Pattern ESCAPE = Pattern.compile("\\{\\{U\\+([0-9A-F]{4,6})}}");

    @Nullable
    String encode(@Nullable String text) {
        if (text == null || characters.equals(UTF_8)) {
            return text;
        }
        CharsetEncoder encoder = characters.newEncoder();
        StringBuilder stored = new StringBuilder();
        for (int at = 0; at < text.length(); at = text.offsetByCodePoints(at, 1)) {
            int point = text.codePointAt(at);
            boolean fits = point < 128 ? !text.startsWith("{{U+", at) : encoder.canEncode(Character.toString(point));
            stored.append(fits ? Character.toString(point) : "{{U+%04X}}".formatted(point));
        }
        return stored.toString();
    }

    @Nullable
    String decode(@Nullable String stored) {
        return stored == null || characters.equals(UTF_8)
                ? stored
                : ESCAPE.matcher(stored)
                        .replaceAll(found ->
                                Matcher.quoteReplacement(Character.toString(Integer.parseInt(found.group(1), 16))));
    }
}

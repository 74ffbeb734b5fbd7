package dev.tableload.spec;

import java.time.ZoneId;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How text becomes values. Null means that the file's values settle it. {@link LoadSpec.Builder} explains each. */
public record Conversion(
        List<String> nulls,
        @Nullable ShortRows shortRows,
        @Nullable DateOrder dateOrder,
        @Nullable Integer yearFrom,
        Map<String, String> patterns,
        @Nullable Character decimal,
        ZoneId zone,
        boolean round,
        boolean fillRequired,
        @Nullable Locale locale) {
    public Conversion {
        nulls = List.copyOf(nulls);
        patterns = Collections.unmodifiableMap(new LinkedHashMap<>(patterns));
        if (decimal != null && decimal != '.' && decimal != ',') {
            throw new IllegalArgumentException("the decimal mark is . or ,");
        }
        if (locale != null && !List.of(Locale.getAvailableLocales()).contains(new Locale(locale.getLanguage()))) {
            throw new IllegalArgumentException(
                    "\"" + locale.toLanguageTag() + "\" is not a known language; give one such as fr or pt-BR");
        }
        if (yearFrom != null && (yearFrom < 1 || yearFrom > 9900)) {
            throw new IllegalArgumentException("two-digit years must start from a full year, such as 1950");
        }
    }

    /** The same, with the decimal mark stated. */
    public Conversion withDecimal(@Nullable Character mark) {
        return new Conversion(nulls, shortRows, dateOrder, yearFrom, patterns, mark, zone, round, fillRequired, locale);
    }
}

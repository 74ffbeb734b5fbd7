package dev.tableload.internal.convert.local;

import static java.util.Objects.requireNonNullElse;

import java.time.DayOfWeek;
import java.time.Month;
import java.time.format.TextStyle;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Brings a date or a number that no converter takes into a spelling that one might. */
public final class Respelling {
    private static final Pattern SPACE = Pattern.compile("[\\p{Zs}\\t\\r\\n]");
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{M}]++(?:-feira)?\\.?");
    /** As in "3 de marzo de 2024", "1er mars" and "2024 г.". */
    private static final Set<String> FILLERS = Set.of("de", "del", "er", "den", "г", "r");

    /**
     * A date with an English month.
     *
     * @param day the day of the week that was named beside it
     */
    public record Dated(String text, @Nullable DayOfWeek day) {}

    private final Map<String, Month> months = new HashMap<>();
    private final Map<String, DayOfWeek> days = new HashMap<>();
    private final Locale locale;

    public Respelling(@Nullable Locale locale) {
        this.locale = requireNonNullElse(locale, Locale.ENGLISH);
    }

    public static String withPlainSpaces(String text) {
        return text.chars().allMatch(c -> c >= ' ' && c < 128)
                ? text.strip()
                : SPACE.matcher(text).replaceAll(" ").strip();
    }

    private static String fold(String word) {
        return StringUtils.stripAccents(word).toLowerCase(Locale.ROOT).replace(".", "");
    }

    /** The JDK takes a while to load its names, so that waits for the first value which needs them. */
    private synchronized void learnNames() {
        for (Locale language : months.isEmpty() ? List.of(Locale.ENGLISH, locale) : List.<Locale>of()) {
            learn(months, Month.values(), (month, style) -> month.getDisplayName(style, language));
            learn(days, DayOfWeek.values(), (day, style) -> day.getDisplayName(style, language));
        }
    }

    /** Beside the usual names, any beginning of three letters or more counts that only one full name has. */
    private static <T> void learn(Map<String, T> known, T[] all, BiFunction<T, TextStyle, String> names) {
        for (T one : all) {
            String full = fold(names.apply(one, TextStyle.FULL));
            IntStream.range(3, full.length())
                    .mapToObj(length -> full.substring(0, length))
                    .filter(start -> Arrays.stream(all)
                                    .filter(other -> fold(names.apply(other, TextStyle.FULL))
                                            .startsWith(start))
                                    .count()
                            == 1)
                    .forEach(start -> known.put(start, one));
        }
        for (T one : all) {
            Stream.of(TextStyle.FULL, TextStyle.FULL_STANDALONE, TextStyle.SHORT, TextStyle.SHORT_STANDALONE)
                    .forEach(style -> known.put(fold(names.apply(one, style)), one));
        }
    }

    /** A word can be both, as "mar" is in Spanish. A day's name comes first, so the last such word is the month. */
    public Dated date(String text) {
        List<MatchResult> words = text.length() > 100 || text.chars().noneMatch(Character::isDigit)
                ? List.of()
                : WORD.matcher(text).results().toList();
        if (!words.isEmpty()) {
            learnNames();
        }
        StringBuilder english = new StringBuilder(text);
        boolean hasMonth = false;
        DayOfWeek day = null;
        for (int i = words.size() - 1; i >= 0; i--) {
            MatchResult found = words.get(i);
            String word = fold(found.group());
            if (!hasMonth
                    && months.containsKey(word)
                    && !(found.start() == 0 && days.containsKey(word) && text.matches(".*\\d[-/.]\\d+[-/.]\\d.*"))) {
                english.replace(found.start(), found.end(), " " + months.get(word) + " ");
                hasMonth = true;
            } else if (found.start() == 0 && days.containsKey(word)) {
                english.delete(0, found.end());
                day = days.get(word);
            } else if (FILLERS.contains(word) && !locale.equals(Locale.ENGLISH)) {
                english.delete(found.start(), found.end());
            }
        }
        return new Dated(StringUtils.stripStart(english.toString(), ", ").strip(), day);
    }
}

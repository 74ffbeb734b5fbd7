package dev.tableload.internal.convert.pattern;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TimeZone;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The offsets that names such as PDT and Central European Time stand for. The JDK's data is read on first use. */
final class ZoneNames {
    /** Words in a row, among which a name may be. */
    private static final Pattern WORDS =
            Pattern.compile("(?<![\\p{L}\\d/_])\\p{L}[\\p{L} .&'-]*+|(?<=\\d)\\p{L}{3,5}+");

    /** North America's names, and Europe's, which the JDK also gives to a few regions that no longer go by them. */
    private static final Map<String, Integer> USUAL_HOURS = Map.ofEntries(
            Map.entry("est", -5),
            Map.entry("edt", -4),
            Map.entry("cst", -6),
            Map.entry("cdt", -5),
            Map.entry("mst", -7),
            Map.entry("mdt", -6),
            Map.entry("pst", -8),
            Map.entry("pdt", -7),
            Map.entry("cet", 1),
            Map.entry("cest", 2),
            Map.entry("eet", 2),
            Map.entry("eest", 3));

    /** A region's use of a name, for its standard time or for its summer time. */
    private record Use(ZoneId region, boolean summer) {
        ZoneOffset offsetAt(Instant instant) {
            int saving = region.getId().equals("Australia/Lord_Howe") ? 1800 : 3600;
            return ZoneOffset.ofTotalSeconds(
                    region.getRules().getStandardOffset(instant).getTotalSeconds() + (summer ? saving : 0));
        }

        /** Every region has a name for summer time, even one that never has any. */
        boolean isInUseAt(Instant instant) {
            return !summer
                    || IntStream.of(0, 91, 182, 273)
                            .anyMatch(days ->
                                    region.getRules().isDaylightSavings(instant.plus(Duration.ofDays(days - 136))));
        }
    }

    private static final Map<String, List<Use>> USES = uses();

    private ZoneNames() {}

    private static Map<String, List<Use>> uses() {
        Map<String, List<Use>> uses = new HashMap<>();
        for (String id : ZoneId.getAvailableZoneIds()) {
            for (boolean summer : id.startsWith("SystemV/") ? new boolean[0] : new boolean[] {false, true}) {
                for (int style : new int[] {TimeZone.SHORT, TimeZone.LONG}) {
                    String name = TimeZone.getTimeZone(id)
                            .getDisplayName(summer, style, Locale.US)
                            .toLowerCase(Locale.ROOT);
                    uses.computeIfAbsent(name, key -> new ArrayList<>()).add(new Use(ZoneId.of(id), summer));
                }
            }
        }
        return uses;
    }

    /** The offset of the name that stands in a timestamp's text, if one does. {@code home} settles a name with several. */
    static Optional<ZoneOffset> offsetIn(String text, LocalDateTime local, ZoneId home) {
        for (Matcher run = WORDS.matcher(text.toLowerCase(Locale.ROOT)); run.find(); ) {
            List<String> words =
                    List.of(run.group().replaceFirst("[ .&'-]+$", "").split(" +", -1));
            for (int length = words.size(); length > 0; length--) {
                for (int first = 0; first + length <= words.size(); first++) {
                    String name = String.join(" ", words.subList(first, first + length));
                    if (USES.containsKey(name)) {
                        return Optional.of(offset(name, local.toInstant(ZoneOffset.UTC), home));
                    }
                }
            }
        }
        return Optional.empty();
    }

    private static ZoneOffset offset(String name, Instant about, ZoneId home) {
        if (name.equals("utc") || name.equals("gmt")) {
            return ZoneOffset.UTC;
        }
        List<Use> all = requireNonNull(USES.get(name));
        for (Use use : all) {
            if (use.region.equals(home) && use.isInUseAt(about)) {
                return use.offsetAt(about);
            }
        }
        if (USUAL_HOURS.containsKey(name)) {
            return ZoneOffset.ofHours(USUAL_HOURS.get(name));
        }
        List<Use> current = all.stream().filter(use -> use.isInUseAt(about)).toList();
        List<Use> uses = current.isEmpty() ? all : current;
        // The names are today's. A region that has since changed its offset went by another name, and is outvoted.
        Instant today = Instant.now();
        Set<ZoneOffset> meanings = uses.stream().map(use -> use.offsetAt(today)).collect(toSet());
        if (meanings.size() > 1) {
            throw new DateTimeException(name.toUpperCase(Locale.ROOT) + " could be "
                    + meanings.stream().map(ZoneOffset::getId).sorted().collect(joining(" or "))
                    + "; give the region that it is meant for, as in --zone Europe/London");
        }
        return uses.stream().collect(groupingBy(use -> use.offsetAt(about), Collectors.counting())).entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .orElseThrow()
                .getKey();
    }
}

package dev.tableload.internal.ledger.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.samskivert.mustache.Mustache;
import dev.tableload.internal.ledger.store.RejectPages;
import dev.tableload.internal.ledger.store.RejectSummary;
import dev.tableload.internal.ledger.store.Rejects;
import dev.tableload.internal.ledger.store.Selection;
import dev.tableload.internal.ledger.store.StoredSpecs;
import dev.tableload.internal.text.FileErrors;
import dev.tableload.internal.text.Values;
import dev.tableload.report.ColumnChanges;
import dev.tableload.report.Counts;
import dev.tableload.report.LoadRecord;
import dev.tableload.report.Reason;
import dev.tableload.report.RejectQuery;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.Writer;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One load as an HTML page that needs nothing else. The template escapes every value. */
public final class ReportPage {
    private static final int BARS = 12;
    private static final int BINS = 40;
    private static final int EXAMPLES = 500;

    private ReportPage() {}

    public static void write(LoadRecord load, Rejects rejects, Writer out) {
        RejectQuery own = RejectQuery.all().withLoad(load.id());
        List<Reason> reasons = RejectSummary.of(rejects, own);
        Counts counts = load.counts();
        Map<String, Object> page = new HashMap<>(Map.<String, Object>of(
                "id",
                load.id(),
                "table",
                load.table(),
                "source",
                load.source(),
                "mode",
                load.mode(),
                "status",
                load.status(),
                "error",
                Objects.toString(load.error(), ""),
                "started",
                Values.text(load.startedAt().truncatedTo(ChronoUnit.SECONDS)).replace("Z", " UTC")));
        page.put(
                "counts",
                Stream.of(
                                Map.entry("read", counts.read()),
                                Map.entry("loaded", counts.loaded()),
                                Map.entry("skipped", counts.skipped()),
                                Map.entry("filtered", counts.filtered()),
                                Map.entry("rejected", counts.rejected()))
                        .map(count -> Map.of("name", count.getKey(), "count", number(count.getValue())))
                        .toList());
        page.put(
                "charts",
                List.of(
                        chart(
                                "Set aside, by column",
                                reasons,
                                reason -> requireNonNullElse(reason.column(), "(whole record)"),
                                Reason::count),
                        chart(
                                "Set aside, by reason",
                                reasons,
                                reason -> (reason.column() == null ? "" : reason.column() + " ") + reason.reason(),
                                Reason::count),
                        chart("Filled, by column", load.changes(), ColumnChanges::column, ColumnChanges::filled)));
        page.put("positions", positions(rejects, own, counts.read()));
        Collection<Rejects.Entry> examples = examples(rejects, own, reasons);
        long all = rejects.count(own);
        page.put("tables", ExampleTables.of(examples, new StoredSpecs(rejects.ledger())));
        page.put("shown", number(examples.size()) + " of " + number(all));
        page.put("leftOut", all == examples.size() ? "" : number(all - examples.size()));
        try (Reader template =
                new InputStreamReader(requireNonNull(ReportPage.class.getResourceAsStream("report.html")), UTF_8)) {
            Mustache.compiler().emptyStringIsFalse(true).compile(template).execute(page, out);
            out.flush();
        } catch (IOException e) {
            throw FileErrors.of("the report", e);
        }
    }

    private static String number(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    private static <T> Map<String, Object> chart(
            String title, List<T> items, Function<T, String> label, ToLongFunction<T> count) {
        List<Map.Entry<String, Long>> sums =
                new ArrayList<>(items.stream()
                        .collect(Collectors.groupingBy(label, TreeMap::new, Collectors.summingLong(count)))
                        .entrySet()
                        .stream()
                        .filter(sum -> sum.getValue() > 0)
                        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                        .toList());
        if (sums.size() > BARS) {
            List<Map.Entry<String, Long>> rest = sums.subList(BARS - 1, sums.size());
            Map.Entry<String, Long> others = Map.entry(
                    rest.size() + " others",
                    rest.stream().mapToLong(Map.Entry::getValue).sum());
            rest.clear();
            sums.add(others);
        }
        long most = sums.stream().mapToLong(Map.Entry::getValue).max().orElse(1);
        return Map.of(
                "title",
                title,
                "bars",
                sums.stream()
                        .map(sum -> bar(sum.getKey(), sum.getValue(), most))
                        .toList());
    }

    private static Map<String, Object> bar(String label, long count, long most) {
        return Map.of("label", label, "count", number(count), "percent", (count * 100 + most - 1) / most);
    }

    /** For each of the first few sources, how its rejects are spread over its lines. */
    private static List<Map<String, Object>> positions(Rejects rejects, RejectQuery own, long read) {
        List<Map<String, Object>> charts = new ArrayList<>();
        Set<String> sources = rejects.origins(own).values().stream()
                .findFirst()
                .orElse(Map.of())
                .keySet();
        for (String source : sources.stream().limit(4).toList()) {
            Selection some = rejects.matching(own).equal("source", source);
            long lines = Math.max(
                    sources.size() == 1 ? read + 1 : 1,
                    rejects.select("MAX(line)", some, "")
                            .map((row, context) -> row.getLong(1))
                            .one());
            long step = (lines + BINS - 1) / BINS;
            String bin = "FLOOR((line - 1) / " + step + ")";
            long[] bins = new long[(int) ((lines + step - 1) / step)];
            rejects.select(bin + ", COUNT(*)", some, " GROUP BY " + bin)
                    .map((row, context) -> Map.entry(row.getInt(1), row.getLong(2)))
                    .forEach(found -> bins[found.getKey()] = found.getValue());
            long most = Arrays.stream(bins).max().orElse(1);
            charts.add(Map.of(
                    "name",
                    source,
                    "last",
                    number(lines),
                    "most",
                    number(most),
                    "bins",
                    IntStream.range(0, bins.length)
                            .mapToObj(i -> bar(
                                    "lines " + number(i * step + 1) + " to " + number(Math.min(lines, (i + 1) * step)),
                                    bins[i],
                                    most))
                            .toList()));
        }
        return charts;
    }

    /** Some of each reason, so that a common one does not crowd out the rest. */
    private static Collection<Rejects.Entry> examples(Rejects rejects, RejectQuery own, List<Reason> reasons) {
        Map<Long, Rejects.Entry> examples = new TreeMap<>();
        List<Reason> shown = reasons.subList(0, Math.min(reasons.size(), 50));
        for (Reason reason : shown) {
            new RejectPages(rejects.matching(own).firstProblem(reason.column(), reason.code(), reason.reason()), false)
                    .next(rejects, EXAMPLES / shown.size())
                    .forEach(entry -> examples.put(entry.stored().id(), entry));
        }
        return examples.values();
    }
}

package dev.tableload.report;

import java.time.Duration;
import java.util.List;

/**
 * What a migration did.
 *
 * @param source its URL, without user, password and options
 * @param tables a report for each, in which rows without their parent count as rejected
 * @param notes what was changed by a rule, or not carried
 */
public record MigrationReport(String source, List<LoadReport> tables, Duration duration, List<String> notes) {
    /** What a migration would do: the statements that would make its new tables, and its notes. */
    public record Plan(List<String> statements, List<String> notes) {}

    public Counts total() {
        return tables.stream().map(LoadReport::counts).reduce(Counts.NONE, Counts::plus);
    }
}

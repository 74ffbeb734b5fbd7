package dev.tableload.report;

import java.util.Comparator;
import java.util.List;

/** How a source's tables compare with their copies. */
public record Verification(List<Table> tables) {
    /** From best to worst. */
    public enum Outcome {
        EQUAL,
        /** Equal, but for rows that are open rejects. */
        LACKS_REJECTS,
        DIFFERENT
    }

    /**
     * One table.
     *
     * @param rejects the open ones
     * @param differences the first few
     * @param notes what was not compared, and why
     */
    public record Table(
            String name, long sourceRows, long targetRows, long rejects, List<String> differences, List<String> notes) {
        public Outcome outcome() {
            return !differences.isEmpty() ? Outcome.DIFFERENT : rejects > 0 ? Outcome.LACKS_REJECTS : Outcome.EQUAL;
        }
    }

    public Outcome outcome() {
        return tables.stream()
                .map(Table::outcome)
                .max(Comparator.naturalOrder())
                .orElse(Outcome.EQUAL);
    }
}

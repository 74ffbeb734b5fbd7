package dev.tableload.spec;

import java.math.BigDecimal;

/** How many rejects a load may have: a number, or a percentage of the records read. It also limits the rows that a sync removes. */
public record RejectLimit(BigDecimal amount, boolean percent) {
    public RejectLimit {
        if (amount.signum() < 0 || (percent && amount.compareTo(BigDecimal.valueOf(100)) > 0)) {
            throw new IllegalArgumentException("a limit is at least 0, and at most 100%");
        }
    }

    /** Reads {@code 10} or {@code 0.5%}. */
    public static RejectLimit parse(String text) {
        if (!text.matches("\\d{1,18}|\\d{1,3}(\\.\\d{1,9})?%")) {
            throw new IllegalArgumentException(
                    "\"" + text + "\" is not a limit; give a number such as 10, or a share such as 0.5%");
        }
        return new RejectLimit(new BigDecimal(text.replace("%", "")), text.endsWith("%"));
    }

    /** The most rejects allowed among this many records. */
    public long allowedAmong(long read) {
        return (percent ? amount.multiply(BigDecimal.valueOf(read)).movePointLeft(2) : amount).longValue();
    }

    @Override
    public String toString() {
        return amount.toPlainString() + (percent ? "%" : "");
    }
}

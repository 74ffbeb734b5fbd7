package dev.tableload.report;

import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How to take an edited export back. Start with {@link #USUAL}. */
public record FixOptions(@Nullable Charset encoding, List<String> accepted, boolean dryRun) {
    public static final FixOptions USUAL = new FixOptions(null, List.of(), false);

    public FixOptions {
        accepted = List.copyOf(accepted);
    }

    /** Of a CSV file. Default: UTF-8, or what a byte-order mark says. */
    public FixOptions withEncoding(@Nullable Charset encoding) {
        return new FixOptions(encoding, accepted, dryRun);
    }

    /** Columns whose edits are taken even where the cell had no problem. */
    public FixOptions withAccepted(List<String> accepted) {
        return new FixOptions(encoding, accepted, dryRun);
    }

    /** Only reports what would change. */
    public FixOptions withDryRun(boolean dryRun) {
        return new FixOptions(encoding, accepted, dryRun);
    }
}

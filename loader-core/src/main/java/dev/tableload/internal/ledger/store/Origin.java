package dev.tableload.internal.ledger.store;

import static java.util.stream.Collectors.joining;

import dev.tableload.internal.text.Digest;
import java.util.List;

/**
 * One of a load's sources, as the ledger knows it again.
 *
 * @param fingerprint what tells its bytes from others; empty if nothing does
 * @param firstRecord a digest; empty if it has no record
 */
public record Origin(String name, String fingerprint, String firstRecord) {
    /** What tells these sources, in this order, from others. */
    public static String fingerprint(List<Origin> origins) {
        return origins.size() == 1
                ? origins.get(0).fingerprint
                : Digest.of(origins.stream().map(Origin::fingerprint).collect(joining(" ")));
    }

    /** In its Oracle mode, H2 takes an empty text for NULL. */
    static String stored(String digest) {
        return digest.isEmpty() ? "-" : digest;
    }

    public static String unstored(String digest) {
        return digest.equals("-") ? "" : digest;
    }
}

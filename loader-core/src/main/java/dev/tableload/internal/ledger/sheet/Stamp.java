package dev.tableload.internal.ledger.sheet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What an exported row's cells held, as a short hash of each. It tells the cells that were edited since from those that have
 * changed in the ledger. It is all capital letters, which no spreadsheet respells.
 */
record Stamp(Set<String> hashes) {
    private static final int LETTERS = 6;

    static Stamp parse(String text) {
        return new Stamp(IntStream.range(0, text.length() / LETTERS)
                .mapToObj(i -> text.substring(i * LETTERS, (i + 1) * LETTERS))
                .collect(Collectors.toSet()));
    }

    static String hash(String header, @Nullable String value) {
        long bits = UUID.nameUUIDFromBytes((header + '\0' + requireNonNullElse(value, ""))
                                .replace("\r\n", "\n")
                                .replace('\r', '\n')
                                .getBytes(UTF_8))
                        .getLeastSignificantBits()
                & Long.MAX_VALUE;
        StringBuilder letters = new StringBuilder();
        for (; letters.length() < LETTERS; bits /= 26) {
            letters.append((char) ('A' + bits % 26));
        }
        return letters.toString();
    }

    boolean had(String header, @Nullable String value) {
        return hashes.contains(hash(header, value));
    }
}

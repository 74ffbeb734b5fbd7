package dev.tableload.internal.convert.local;

import dev.tableload.internal.batch.Cell;
import dev.tableload.internal.source.RecordSource;
import dev.tableload.internal.source.Shape;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** The currency of each of a source's fields: its commonest sign. Amounts in two currencies must not end up in one column. */
public final class Currencies {
    private final RecordSource source;
    private final Set<Integer> fields = ConcurrentHashMap.newKeySet();
    private final Map<String, String> signs = new ConcurrentHashMap<>();

    public Currencies(RecordSource source) {
        this.source = source;
        if (source.shape().settings().get(Shape.CURRENCIES) instanceof Map<?, ?> stored) {
            stored.forEach((header, sign) -> signs.put(header.toString(), sign.toString()));
        }
    }

    /** Says that a field is read as numbers. To be called before the first row. */
    public void watch(int field) {
        fields.add(field);
    }

    /** To be called for a value that has a sign. The first call reads the source through. */
    public String of(int field, String own) {
        String header = source.shape().headers().get(field);
        if (!signs.containsKey(header)) {
            count(header);
        }
        return signs.computeIfAbsent(header, unused -> own);
    }

    private synchronized void count(String wanted) {
        if (signs.containsKey(wanted)) {
            return;
        }
        Map<Integer, Map<String, long[]>> votes = new HashMap<>();
        source.scan(records -> {
            for (int field : fields) {
                for (int row = 0; row < records.count; row++) {
                    long cell = records.cells[field][row];
                    Amount amount = mayHaveSign(records.bytes.array, Cell.from(cell), Cell.to(cell))
                            ? Amount.of(Respelling.withPlainSpaces(records.text(cell)))
                            : null;
                    if (amount != null && !amount.sign().isEmpty()) {
                        votes.computeIfAbsent(field, unused -> new LinkedHashMap<>())
                                .computeIfAbsent(amount.sign(), unused -> new long[1])[0]++;
                    }
                }
            }
            return true;
        });
        votes.forEach((field, counts) -> signs.putIfAbsent(
                source.shape().headers().get(field),
                Collections.max(counts.entrySet(), Comparator.comparingLong(sign -> sign.getValue()[0]))
                        .getKey()));
    }

    private static boolean mayHaveSign(byte[] text, int from, int to) {
        for (int at = from; at < to; at++) {
            if (text[at] == '$' || text[at] < 0) {
                return true;
            }
        }
        return false;
    }

    /** By header, those that have been needed. */
    public Map<String, String> found() {
        return new TreeMap<>(signs);
    }
}

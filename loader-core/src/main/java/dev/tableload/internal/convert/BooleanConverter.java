package dev.tableload.internal.convert;

import dev.tableload.internal.batch.Vector;
import org.jspecify.annotations.Nullable;

final class BooleanConverter extends Converter {
    private static final Flaw INVALID =
            Flaw.invalid("is not a boolean").because("write true, false, yes, no, on, off, t, f, y, n, 1 or 0");

    /** By length, the words for false and for true in turn. */
    private static final String[][] WORDS = {
        {}, {"0", "1", "f", "t", "n", "y"}, {"no", "on"}, {"off", "yes"}, {"", "true"}, {"false"}
    };

    @Override
    public @Nullable Flaw parse(byte[] text, int from, int to, Vector out, int row) {
        String[] words = WORDS[to - from < WORDS.length ? to - from : 0];
        for (int i = 0; i < words.length; i++) {
            if (is(words[i], text, from, to)) {
                out.set(row, i & 1);
                return null;
            }
        }
        return INVALID;
    }
}

package dev.tableload.internal.convert;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tableload.internal.batch.Cell;
import dev.tableload.internal.batch.Vector;
import dev.tableload.internal.batch.Words;
import dev.tableload.internal.text.Json;
import dev.tableload.row.Code;
import dev.tableload.schema.DataType;
import dev.tableload.schema.FieldType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Values that are stored as their text: strings, enum labels, JSON, and types for the database to judge. */
final class TextConverter extends Converter {
    private static final Flaw NUL =
            Flaw.invalid("has a NUL character").because("databases cannot store it in text; remove it");

    private final DataType type;
    private final int most;
    private final boolean judged;
    /** An enum's labels in a hash table with open addressing, which takes a stretch of bytes as its key. */
    private final byte[][] labels;

    TextConverter(DataType type) {
        this.type = type;
        this.most = type.bounded() ? type.size() : Integer.MAX_VALUE;
        this.judged = type.kind() == FieldType.ENUM || type.kind() == FieldType.JSON;
        this.labels = new byte[Integer.highestOneBit(4 * type.labels().size() + 1)][];
        for (String label : type.labels()) {
            byte[] bytes = label.getBytes(UTF_8);
            labels[place(bytes, 0, bytes.length)] = bytes;
        }
    }

    /** Where a label is, or would be. */
    private int place(byte[] text, int from, int to) {
        int hash = 0;
        for (int i = from; i < to; i++) {
            hash = 31 * hash + text[i];
        }
        int place = (hash * 0x9E3779B9) >>> 12 & (labels.length - 1);
        while (labels[place] != null && !Arrays.equals(text, from, to, labels[place], 0, labels[place].length)) {
            place = (place + 1) & (labels.length - 1);
        }
        return place;
    }

    @Override
    public @Nullable Flaw parse(byte[] text, int from, int to, Vector out, int row) {
        if (out.mayHaveNul && Words.find(text, from, to, 0) < to) {
            return NUL;
        }
        Flaw flaw = to - from > most ? checkLength(text, from, to) : judged ? judge(text, from, to) : null;
        if (flaw == null) {
            out.set(row, Cell.of(from, to, Cell.PLAIN));
        }
        return flaw;
    }

    private @Nullable Flaw checkLength(byte[] text, int from, int to) {
        int characters = 0;
        for (int i = from; i < to; i++) {
            characters += (text[i] & 0xC0) == 0x80 ? 0 : 1;
        }
        return characters <= most
                ? null
                : new Flaw(Code.TOO_LONG, "is too long for " + type, "it has " + characters + " characters");
    }

    private @Nullable Flaw judge(byte[] text, int from, int to) {
        if (type.kind() == FieldType.JSON) {
            String fault = Json.fault(text, from, to);
            return fault == null ? null : Flaw.invalid("is not valid JSON").because(fault);
        }
        return labels[place(text, from, to)] != null
                ? null
                : Flaw.invalid("is not one of the labels")
                        .because(type.labels().stream().limit(20).collect(joining(", "))
                                + (type.labels().size() > 20 ? ", …" : ""));
    }
}

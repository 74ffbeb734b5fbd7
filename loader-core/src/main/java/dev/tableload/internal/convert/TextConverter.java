package dev.tableload.internal.convert;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tableload.internal.read.Cell;
import dev.tableload.internal.read.Words;
import dev.tableload.internal.text.Json;
import dev.tableload.row.Code;
import dev.tableload.schema.DataType;
import dev.tableload.schema.FieldType;
import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Values that are stored as their text: strings, enum labels, JSON, and types for the database to judge. */
final class TextConverter extends Converter {
    private static final Flaw NUL =
            Flaw.invalid("has a NUL character").because("databases cannot store it in text; remove it");

    private final DataType type;
    private final int most;
    private final boolean judged;
    private final byte[][] labels;
    private final Set<String> manyLabels;

    TextConverter(DataType type) {
        this.type = type;
        this.most = type.bounded() ? type.size() : Integer.MAX_VALUE;
        this.judged = type.kind() == FieldType.ENUM || type.kind() == FieldType.JSON;
        this.labels = type.labels().stream()
                .limit(16)
                .map(label -> label.getBytes(UTF_8))
                .toArray(byte[][]::new);
        this.manyLabels = Set.copyOf(type.labels());
    }

    @Override
    @Nullable
    Flaw parse(byte[] text, int from, int to, Vector out, int row) {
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
        for (byte[] label : labels) {
            if (Arrays.equals(text, from, to, label, 0, label.length)) {
                return null;
            }
        }
        return manyLabels.contains(string(text, from, to))
                ? null
                : Flaw.invalid("is not one of the labels")
                        .because(type.labels().stream().limit(20).collect(joining(", "))
                                + (manyLabels.size() > 20 ? ", …" : ""));
    }
}

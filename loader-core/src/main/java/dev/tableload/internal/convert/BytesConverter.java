package dev.tableload.internal.convert;

import dev.tableload.internal.batch.Cell;
import dev.tableload.internal.batch.Vector;
import dev.tableload.row.Code;
import dev.tableload.schema.DataType;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Hexadecimal digits after {@code 0x} or {@code \x}. Without a prefix, hex, Base64 and text cannot be told apart. */
final class BytesConverter extends Converter {
    private static final Flaw INVALID =
            Flaw.invalid("is not bytes").because("write pairs of hexadecimal digits after 0x or \\x");

    private final DataType type;

    BytesConverter(DataType type) {
        this.type = type;
    }

    @Override
    public @Nullable Flaw parse(byte[] text, int from, int to, Vector out, int row) {
        if ((to - from) % 2 != 0 || (text[from] != '0' && text[from] != '\\') || (text[from + 1] | 32) != 'x') {
            return INVALID;
        }
        int length = (to - from) / 2 - 1;
        if (type.bounded() && length > type.size()) {
            return new Flaw(Code.TOO_LONG, "is too long for " + type, "it has " + length + " bytes");
        }
        byte[] bytes = out.bytes.reserve(length);
        int start = out.bytes.size;
        for (int i = 0, at = from + 2; i < length; i++, at += 2) {
            if (!HexFormat.isHexDigit(text[at] & 0xFF) || !HexFormat.isHexDigit(text[at + 1] & 0xFF)) {
                return INVALID;
            }
            bytes[start + i] = (byte) (HexFormat.fromHexDigit(text[at]) << 4 | HexFormat.fromHexDigit(text[at + 1]));
        }
        out.bytes.size += length;
        out.set(row, Cell.of(start, start + length, Cell.PLAIN));
        return null;
    }
}

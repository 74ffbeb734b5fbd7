package dev.tableload.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/** A short name for bytes, by which they are known again. It guards against accident, not against forgery. */
public final class Digest {
    private final CRC32 first = new CRC32();
    private final CRC32C second = new CRC32C();
    private long size;

    public static String of(byte[] bytes) {
        return new Digest().add(ByteBuffer.wrap(bytes)).toString();
    }

    public static String of(String text) {
        return of(text.getBytes(UTF_8));
    }

    /** Two different checksums give 64 bits, and the processor computes both at the speed of memory. */
    public Digest add(ByteBuffer bytes) {
        size += bytes.remaining();
        first.update(bytes.duplicate());
        second.update(bytes);
        return this;
    }

    public long bits() {
        return first.getValue() << 32 | second.getValue();
    }

    /** Spreads each bit over the others. */
    public static long mix(long bits) {
        long product = (bits ^ bits >>> 32) * 0x9E3779B97F4A7C15L;
        return product ^ product >>> 29;
    }

    /** How the digest of so many bytes begins. */
    public static String beginning(long size) {
        return size + "-";
    }

    @Override
    public String toString() {
        return beginning(size) + HexFormat.of().toHexDigits(bits());
    }
}

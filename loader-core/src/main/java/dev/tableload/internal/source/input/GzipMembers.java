package dev.tableload.internal.source.input;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;

/** Unpacks all the members of a gzip file. Zeros may follow them, as tapes and some exports pad a file to whole blocks. */
final class GzipMembers extends InputStream {
    private final BufferedInputStream packed;
    private @Nullable InputStream member;

    GzipMembers(BufferedInputStream packed) throws IOException {
        this.packed = packed;
        this.member = next();
    }

    private InputStream next() throws IOException {
        return new GzipCompressorInputStream(new ProxyInputStream(packed) {
            @Override
            public void close() {}
        });
    }

    @Override
    public int read(byte[] bytes, int from, int length) throws IOException {
        while (member != null) {
            int read = member.read(bytes, from, length);
            if (read >= 0) {
                return read;
            }
            member.close();
            int following;
            do {
                packed.mark(1);
            } while ((following = packed.read()) == 0);
            packed.reset();
            member = following < 0 ? null : next();
        }
        return -1;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return readNBytes(one, 0, 1) == 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public void close() throws IOException {
        try (packed) {
            IOUtils.close(member);
        }
    }
}

package dev.tableload.formats.internal;

import com.github.luben.zstd.Zstd;
import dev.tableload.row.LoadException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.compressors.lz4.BlockLZ4CompressorInputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.xerial.snappy.Snappy;

/** Unpacks Parquet's pages without Hadoop, which would make the jar several times as large. */
final class ParquetCodecs implements CompressionCodecFactory {
    @Override
    public BytesInputDecompressor getDecompressor(CompressionCodecName codec) {
        return new BytesInputDecompressor() {
            @Override
            public BytesInput decompress(BytesInput packed, int size) throws IOException {
                return codec == CompressionCodecName.UNCOMPRESSED
                        ? packed
                        : BytesInput.from(unpack(codec, packed.toInputStream().readAllBytes(), size));
            }

            @Override
            public void decompress(ByteBuffer in, int packedSize, ByteBuffer out, int size) throws IOException {
                out.put(decompress(BytesInput.from(in.slice(in.position(), packedSize)), size)
                        .toInputStream()
                        .readAllBytes());
            }

            @Override
            public void release() {}
        };
    }

    private static byte[] unpack(CompressionCodecName codec, byte[] packed, int size) throws IOException {
        if (size > Runtime.getRuntime().maxMemory() / 8) {
            throw new LoadException(
                    "a page unpacks to " + (size >> 20) + " MiB; give Java more memory (-Xmx), or write smaller pages");
        }
        return size == 0
                ? new byte[0]
                : switch (codec) {
                    case SNAPPY -> Snappy.uncompressedLength(packed) == size ? Snappy.uncompress(packed) : fail();
                    case ZSTD -> Zstd.decompress(packed, size);
                    case GZIP -> new GZIPInputStream(new ByteArrayInputStream(packed), 1 << 16).readNBytes(size);
                    case LZ4_RAW -> lz4(ByteBuffer.wrap(packed), size);
                    case LZ4 -> hadoopLz4(packed, size);
                    default ->
                        throw new LoadException("it is compressed with " + codec
                                + ", which cannot be read; write it with snappy, zstd, gzip or lz4");
                };
    }

    private static byte[] lz4(ByteBuffer block, int size) throws IOException {
        return new BlockLZ4CompressorInputStream(new ByteArrayInputStream(
                        block.array(), block.arrayOffset() + block.position(), block.remaining()))
                .readNBytes(size);
    }

    /** Hadoop puts a block's length before it, and a length before each of its parts. Some writers call a bare block by the same name. */
    private static byte[] hadoopLz4(byte[] packed, int size) throws IOException {
        ByteBuffer in = ByteBuffer.wrap(packed);
        if (packed.length < 8
                || in.getInt(0) < 0
                || in.getInt(0) > size
                || in.getInt(4) < 0
                || in.getInt(4) > packed.length - 8) {
            return lz4(in, size);
        }
        ByteArrayOutputStream out = new ByteArrayOutputStream(size);
        while (out.size() < size) {
            for (int end = out.size() + in.getInt(); out.size() < end; ) {
                int length = in.getInt();
                out.write(lz4(in.slice(in.position(), length), size - out.size()));
                in.position(in.position() + length);
            }
        }
        return out.toByteArray();
    }

    private static byte[] fail() throws IOException {
        throw new IOException("a page has the wrong size");
    }

    @Override
    public BytesInputCompressor getCompressor(CompressionCodecName codec) {
        return new BytesInputCompressor() {
            @Override
            public BytesInput compress(BytesInput page) {
                return page;
            }

            @Override
            public CompressionCodecName getCodecName() {
                return CompressionCodecName.UNCOMPRESSED;
            }

            @Override
            public void release() {}
        };
    }

    @Override
    public void release() {}
}

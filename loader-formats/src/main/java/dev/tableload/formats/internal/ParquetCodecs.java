package dev.tableload.formats.internal;

import com.github.luben.zstd.Zstd;
import dev.tableload.row.LoadException;
import java.io.ByteArrayInputStream;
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
                    case LZ4_RAW ->
                        new BlockLZ4CompressorInputStream(new ByteArrayInputStream(packed)).readNBytes(size);
                    default ->
                        throw new LoadException("it is compressed with " + codec
                                + ", which cannot be read; write it with snappy, zstd, gzip or lz4_raw");
                };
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

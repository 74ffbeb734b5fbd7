package dev.tableload.internal.source.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.tableload.internal.text.Digest;
import dev.tableload.internal.text.FileErrors;
import dev.tableload.row.LoadException;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ProxyInputStream;
import org.apache.commons.io.input.ReaderInputStream;
import org.jspecify.annotations.Nullable;

/**
 * One file's bytes.
 *
 * @param member what it is inside a zip archive
 * @param version what the file system said of the file when it was first named
 */
public record Input(String name, Path file, Archive.@Nullable Member member, String version) {
    /** Replaces bytes that a stated encoding does not have. It is no character, so no real text has it. */
    public static final String UNDECODABLE = "\uFFFF";

    /** What tells a stream from an earlier one of the same name. */
    private static final Pattern NUMBER = Pattern.compile("#\\d+$");

    private static final Map<String, String> COMPRESSORS =
            Map.of("gz", "gz", "gzip", "gz", "bz2", "bzip2", "zst", "zstd", "zstd", "zstd", "xz", "xz");

    /** Text as UTF-8, whatever it was in. */
    public record Text(InputStream stream, Charset encoding, boolean marked, AtomicLong consumed, long size) {
        public double progress() {
            return size <= 0 ? 1 : Math.min(1, consumed.get() / (double) size);
        }
    }

    public Input(String name, Path file, Archive.@Nullable Member member) {
        this(name, file, member, versionOf(file));
    }

    /** Its name inside a zip archive. */
    public @Nullable String entry() {
        return member == null ? null : member.name();
    }

    /** Empty for a file that cannot be reached; opening it then says why. */
    private static String versionOf(Path file) {
        try {
            BasicFileAttributes about = Files.readAttributes(file, BasicFileAttributes.class);
            return about.fileKey() + " " + about.size() + " "
                    + about.lastModifiedTime().to(TimeUnit.NANOSECONDS);
        } catch (IOException e) {
            return "";
        }
    }

    /** A load reads a file several times, and counts on the same records each time. */
    public void requireUnchanged() {
        if (!versionOf(file).equals(version)) {
            throw new LoadException(
                    name + " changed while it was being read; wait until it is complete, and load it again");
        }
    }

    private String fileName() {
        return FilenameUtils.getName(
                member != null ? member.name() : NUMBER.matcher(name).replaceFirst(""));
    }

    private @Nullable String compressor() {
        return COMPRESSORS.get(extension(fileName()));
    }

    private String unpackedName() {
        return compressor() == null ? fileName() : stem(fileName());
    }

    /** Whether the bytes must be unpacked first. */
    public boolean packed() {
        return member != null || compressor() != null;
    }

    /** The ending that names the format: {@code csv} for {@code orders.csv.gz}. */
    public String extension() {
        return extension(unpackedName());
    }

    /** {@code orders} for {@code data/orders.csv.gz}. */
    public String baseName() {
        return stem(unpackedName());
    }

    public static String extension(String name) {
        return name.substring(stem(name).length()).replace(".", "").toLowerCase(Locale.ROOT);
    }

    private static String stem(String name) {
        return name.lastIndexOf('.') > 0 ? name.substring(0, name.lastIndexOf('.')) : name;
    }

    public Text text(@Nullable Charset stated) throws IOException {
        Text bytes = unpacked();
        try {
            BOMInputStream in = BOMInputStream.builder()
                    .setInputStream(bytes.stream)
                    .setByteOrderMarks(
                            ByteOrderMark.UTF_8,
                            ByteOrderMark.UTF_16LE,
                            ByteOrderMark.UTF_16BE,
                            ByteOrderMark.UTF_32LE,
                            ByteOrderMark.UTF_32BE)
                    .get();
            Charset encoding =
                    in.hasBOM() ? Charset.forName(in.getBOMCharsetName()) : requireNonNullElse(stated, UTF_8);
            InputStream utf8 = encoding.equals(UTF_8)
                    ? in
                    : ReaderInputStream.builder()
                            .setCharset(UTF_8)
                            .setReader(new InputStreamReader(
                                    in,
                                    encoding.newDecoder()
                                            .onMalformedInput(CodingErrorAction.REPLACE)
                                            .onUnmappableCharacter(CodingErrorAction.REPLACE)
                                            .replaceWith(UNDECODABLE)))
                            .get();
            return new Text(utf8, encoding, in.hasBOM(), bytes.consumed, bytes.size);
        } catch (IOException e) {
            bytes.stream.close();
            throw e;
        }
    }

    /** The bytes, out of any archive. */
    public Text unpacked() throws IOException {
        AtomicLong consumed = new AtomicLong();
        InputStream stored = member == null ? Files.newInputStream(file) : member.open();
        InputStream counted = new ProxyInputStream(stored) {
            @Override
            protected void afterRead(int count) {
                consumed.addAndGet(Math.max(count, 0));
            }
        };
        try {
            String compressor = compressor();
            InputStream in = compressor == null
                    ? counted
                    : compressor.equals("gz")
                            ? new GzipMembers(new BufferedInputStream(counted, 1 << 16))
                            : new CompressorStreamFactory(
                                            true, (int) (Runtime.getRuntime().maxMemory() >> 11))
                                    .createCompressorInputStream(compressor, new BufferedInputStream(counted, 1 << 16));
            return new Text(
                    in,
                    UTF_8,
                    false,
                    consumed,
                    member == null ? Files.size(file) : member.entry().getSize());
        } catch (IOException e) {
            counted.close();
            throw e;
        }
    }

    public LoadException failure(IOException e) {
        return packed() ? damaged(name, e) : FileErrors.of(name, e);
    }

    static LoadException damaged(String name, IOException e) {
        return e instanceof FileSystemException
                ? FileErrors.of(name, e)
                : new LoadException(
                        name + ": the archive is damaged or cut short ("
                                + requireNonNullElse(e.getMessage(), "it ends too early")
                                + "); copy or download it again",
                        e);
    }

    public long size() {
        try {
            return Files.size(file);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Tells the file's bytes from others. */
    public String fingerprint() {
        Digest digest = new Digest();
        try (FileChannel channel = FileChannel.open(file)) {
            ByteBuffer buffer =
                    channel.size() < 1 << 18 ? ByteBuffer.allocate(1 << 14) : ByteBuffer.allocateDirect(1 << 18);
            while (channel.read(buffer.clear()) >= 0) {
                digest.add(buffer.flip());
            }
        } catch (IOException e) {
            throw failure(e);
        }
        requireUnchanged();
        return digest.toString();
    }
}

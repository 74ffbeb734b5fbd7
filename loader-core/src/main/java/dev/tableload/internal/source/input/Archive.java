package dev.tableload.internal.source.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tableload.internal.batch.Words;
import dev.tableload.row.LoadException;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.zip.CRC32;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.io.input.ChecksumInputStream;

/** A zip archive that stays open for a load. Several threads may read its members at once. */
public final class Archive implements Closeable {
    /** One of its files. */
    public record Member(Archive archive, ZipArchiveEntry entry, String name) {
        InputStream open() throws IOException {
            if (!archive.zip.canReadEntryData(entry)) {
                throw new LoadException(
                        name + " has a password, or is packed in a way that cannot be read; unpack the archive first");
            }
            return ChecksumInputStream.builder()
                    .setInputStream(archive.zip.getInputStream(entry))
                    .setChecksum(new CRC32())
                    .setExpectedChecksumValue(entry.getCrc())
                    .setCountThreshold(entry.getSize())
                    .get();
        }
    }

    private final ZipFile zip;

    Archive(Path file) throws IOException {
        this.zip = ZipFile.builder().setPath(file).setCharset("IBM437").get();
    }

    /** In the order of their names. Those are in CP437 unless they are marked, but macOS writes UTF-8 without the mark. */
    List<Member> members() {
        return Collections.list(zip.getEntries()).stream()
                .filter(entry -> !entry.isDirectory())
                .map(entry -> new Member(
                        this,
                        entry,
                        Words.isUtf8(entry.getRawName(), 0, entry.getRawName().length)
                                ? new String(entry.getRawName(), UTF_8)
                                : entry.getName()))
                .sorted(Comparator.comparing(Member::name))
                .toList();
    }

    @Override
    public void close() throws IOException {
        zip.close();
    }
}

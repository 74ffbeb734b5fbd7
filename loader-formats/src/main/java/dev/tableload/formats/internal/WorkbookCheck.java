package dev.tableload.formats.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tableload.row.LoadException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Locale;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/**
 * Reads all of a workbook's zip archive once, before any of it is parsed. The parser neither compares checksums nor
 * limits what it holds in memory.
 *
 */
final class WorkbookCheck {
    /** Several times what a full sheet of a million rows needs. */
    private static final long MAX_UNPACKED = 4L << 30;

    /** The limit on a record. */
    private static final int MAX_ROW = 16 << 20;

    private static final int CHUNK = 1 << 16;

    private WorkbookCheck() {}

    static void run(ZipFile zip) throws IOException {
        checkSizes(zip);
        for (ZipEntry entry : Collections.list(zip.entries())) {
            checkContent(zip, entry);
        }
    }

    static ZipFile open(Path file) throws IOException {
        try {
            return new ZipFile(file.toFile());
        } catch (ZipException e) {
            throw new LoadException(
                    "this is no Excel workbook, or it is cut short; save it again as .xlsx. Some programs give this name to text, for which give --format csv",
                    e);
        }
    }

    private static boolean hasStrings(ZipEntry entry) {
        return entry.getName().toLowerCase(Locale.ROOT).contains("sharedstrings");
    }

    private static void checkSizes(ZipFile zip) {
        if (zip.stream().mapToDouble(ZipEntry::getSize).sum() > MAX_UNPACKED) {
            throw new LoadException("the workbook unpacks to more than the limit of " + (MAX_UNPACKED >> 30)
                    + " GiB; save the sheet as CSV");
        }
        long strings = zip.stream()
                .filter(WorkbookCheck::hasStrings)
                .mapToLong(ZipEntry::getSize)
                .sum();
        if (strings > Runtime.getRuntime().maxMemory() / 4) {
            throw new LoadException(
                    "the workbook has " + (strings >> 20)
                            + " MiB of text, which needs a heap of four times that; give Java more (-Xmx), or save the sheet as CSV");
        }
    }

    private static void checkContent(ZipFile zip, ZipEntry entry) throws IOException {
        // Text cannot hold the end of a tag, since XML writers escape the bracket.
        String endOfRow = hasStrings(entry) ? "si>" : entry.getName().endsWith(".xml") ? "row>" : "";
        CRC32 checksum = new CRC32();
        byte[] chunk = new byte[CHUNK];
        long size = 0;
        long sinceRow = 0;
        try (InputStream in = zip.getInputStream(entry)) {
            for (int length; size <= entry.getSize() && (length = in.readNBytes(chunk, 0, CHUNK)) > 0; size += length) {
                checksum.update(chunk, 0, length);
                String text = new String(chunk, 0, length, ISO_8859_1);
                // A chunk of ordinary XML has the end of a row, or else many small tags that are no cells.
                boolean ordinary =
                        text.contains(endOfRow) || (!text.contains("c>") && text.contains("/>") && !hasStrings(entry));
                sinceRow = ordinary ? 0 : sinceRow + length;
                if (sinceRow > MAX_ROW) {
                    throw new LoadException("a row or a cell in " + entry.getName() + " is larger than the limit of "
                            + (MAX_ROW >> 20) + " MiB; shorten it");
                }
            }
        }
        if (size != entry.getSize() || checksum.getValue() != entry.getCrc()) {
            throw new LoadException("the workbook is damaged: " + entry.getName()
                    + " does not match its checksum; copy or download it again");
        }
    }
}

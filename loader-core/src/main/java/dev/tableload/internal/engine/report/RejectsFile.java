package dev.tableload.internal.engine.report;

import dev.tableload.internal.batch.StoredReject;
import dev.tableload.internal.convert.Spelling;
import dev.tableload.internal.engine.planning.PlannedLoad;
import dev.tableload.internal.plan.PlannedSource;
import dev.tableload.internal.source.ReturnFormat;
import dev.tableload.internal.text.Values;
import dev.tableload.row.LoadException;
import dev.tableload.row.Reject;
import dev.tableload.spec.RejectsOutput;
import dev.tableload.spec.Step;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;

/** A load's rejects on their way back to the user: written aside before the commit, and handed over only after it. */
public final class RejectsFile implements AutoCloseable {
    /** The endings that would mislead about a file in another format. */
    private static final Map<String, String> KINDS = Map.of(
            "csv", "text", "tsv", "text", "txt", "text", "json", "json", "jsonl", "json", "ndjson", "json", "xlsx",
            "xlsx", "parquet", "parquet", "gz", "packed", "zip", "packed");

    private final RejectsOutput output;
    private final ReturnFormat format;
    private final Path part;
    private boolean keepsPart;

    /** Refuses, before any row is written, a file that could not be. */
    public RejectsFile(PlannedLoad plan, RejectsOutput output) {
        if (plan.spec().steps().stream().anyMatch(Step.Carry.class::isInstance)) {
            throw new LoadException(
                    "a value that --carry fills in is not part of its record, so a rejects file would lose it; leave out --rejects-file, and use \"tableload rejects export\"");
        }
        this.output = output;
        this.format = formatOf(plan, output instanceof RejectsOutput.ToFile to ? to.file() : null);
        try {
            if (output instanceof RejectsOutput.ToFile to && !isSpecial(to.file())) {
                this.part = Files.createFile(to.file()
                        .resolveSibling(
                                "." + to.file().getFileName() + "." + Long.toHexString(System.nanoTime()) + ".part"));
            } else {
                this.part = Files.createTempFile("tableload", ".rejects");
            }
        } catch (IOException e) {
            throw unwritable(e);
        }
    }

    /** A device or a pipe must be written to, and never replaced. */
    private static boolean isSpecial(Path file) {
        return Files.exists(file) && !Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS);
    }

    private static ReturnFormat formatOf(PlannedLoad plan, @Nullable Path file) {
        String extension =
                file == null ? "" : FilenameUtils.getExtension(file.toString()).toLowerCase(Locale.ROOT);
        PlannedSource first = plan.sources().get(0);
        ReturnFormat format = first.source.returnFormat().forExtension(extension);
        for (PlannedSource source : plan.sources()) {
            if (!source.source.returnFormat().forExtension(extension).equals(format)) {
                throw new LoadException(
                        first.name() + " and " + source.name()
                                + " differ in their format or their header, so one --rejects-file cannot hold both; load them one by one");
            }
            if (file != null && isSameFile(file, source.name())) {
                throw new LoadException(
                        file + " is a source of this load, and would be overwritten; give --rejects-file another name");
            }
        }
        if (file != null && Files.isDirectory(file)) {
            throw new LoadException(file + " is a folder; give --rejects-file the name of a file");
        }
        if (KINDS.containsKey(extension) && !KINDS.get(extension).equals(KINDS.get(format.extension()))) {
            throw new LoadException(file + ": rejects keep the format of " + first.name()
                    + "; give --rejects-file a name that ends in ." + format.extension());
        }
        return format;
    }

    private static boolean isSameFile(Path file, String source) {
        try {
            return Files.isSameFile(file, file.getFileSystem().getPath(source));
        } catch (IOException | InvalidPathException e) {
            return false;
        }
    }

    private LoadException unwritable(IOException e) {
        return new LoadException(
                name() + " cannot be written; check that its folder exists, and has room and permission", e);
    }

    public String name() {
        return output instanceof RejectsOutput.ToFile to ? to.file().toString() : "the stream of rejects";
    }

    /** Without a ledger these are the only copy, so they are on disk before the rows commit. */
    public void write(PlannedLoad plan, Supplier<Stream<StoredReject>> setAside) {
        boolean comma = Objects.equals(
                ',',
                Optional.ofNullable(plan.spec().conversion().decimal())
                        .orElse(plan.sources().get(0).spelling.provenMark()));
        try (FileChannel channel = FileChannel.open(part, StandardOpenOption.WRITE)) {
            OutputStream out = new BufferedOutputStream(Channels.newOutputStream(channel), 1 << 16);
            format.write(
                    () -> setAside.get()
                            .filter(reject -> reject.kind() == Reject.Kind.REJECTED)
                            .iterator(),
                    comma,
                    out);
            out.flush();
            channel.force(false);
        } catch (IOException e) {
            throw unwritable(e);
        }
    }

    public void handOver() {
        try {
            if (output instanceof RejectsOutput.ToStream to) {
                Files.copy(part, to.stream());
                to.stream().flush();
            } else if (output instanceof RejectsOutput.ToFile to && isSpecial(to.file())) {
                try (OutputStream out = Files.newOutputStream(to.file())) {
                    Files.copy(part, out);
                }
            } else if (output instanceof RejectsOutput.ToFile to) {
                Files.move(part, to.file(), StandardCopyOption.REPLACE_EXISTING);
            }
        } catch (IOException e) {
            throw new LoadException(name() + " cannot be written (" + e.getMessage() + "); " + keep(), e);
        }
    }

    /** Leaves the file where it is, and says where that is. */
    public String keep() {
        keepsPart = true;
        return "the rejects are in " + part;
    }

    /** For the summary. A few rejects may not prove their spelling as the whole file did, so it names the options that say it. */
    public String note(PlannedLoad plan, long rejected) {
        Spelling spelling = plan.sources().get(0).spelling;
        String options = (Objects.equals(spelling.provenMark(), ',') ? " --decimal ," : "")
                + (plan.sources().get(0).habits().markers().provedNull() ? " --null NULL" : "")
                + (spelling.provenOrder() == null
                        ? ""
                        : " --date-order " + spelling.provenOrder().name().toLowerCase(Locale.ROOT));
        return "wrote " + Values.count(rejected, "reject") + " to " + name()
                + (rejected == 0 || options.isEmpty() ? "" : "; to load that, add" + options);
    }

    @Override
    public void close() {
        try {
            if (!keepsPart) {
                Files.deleteIfExists(part);
            }
        } catch (IOException e) {
            throw unwritable(e);
        }
    }
}

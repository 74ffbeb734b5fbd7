package dev.tableload.internal.source.input;

import static java.util.Objects.requireNonNullElse;

import dev.tableload.internal.text.FileErrors;
import dev.tableload.row.LoadException;
import dev.tableload.spec.Source;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** Turns sources into files that can be read more than once, and deletes the temporary ones when closed. */
public final class Inputs implements AutoCloseable {
    private static final Pattern ABOUT =
            Pattern.compile("(?i)(.*/)?(readme|licen[cs]e|copying)(\\.txt)?|.*\\.(md|pdf)");

    /** A path has one slash where the URL had two. */
    private static final Pattern URL = Pattern.compile("(?is)(?:.*?[/\\\\])??(?:(jdbc):|([a-z][a-z0-9+]+):[/\\\\]).*");

    private static final Pattern HIDDEN = Pattern.compile("(?:^|[/\\\\])(?:\\.(?!\\.?[/\\\\])|~\\$|__MACOSX[/\\\\])");

    private final List<Path> temporary = new ArrayList<>();

    /** The files of folders, globs and archives come in the order of their names. */
    public List<Input> of(List<Source> sources) {
        if (sources.isEmpty()) {
            throw new LoadException("there is no source; name a file");
        }
        List<Input> inputs = new ArrayList<>();
        for (Source source : sources) {
            try {
                if (source instanceof Source.FromObjects) {
                    throw new LoadException(source.name()
                            + " holds Java objects, and the load's other sources are files; make a job of two loads");
                }
                if (source instanceof Source.FromStream stream) {
                    inputs.add(new Input(stream.name(), keep(stream.stream()), null));
                } else {
                    for (Path file : source instanceof Source.FromGlob glob
                            ? matching(source.name(), glob.folder(), glob.glob())
                            : files(((Source.FromPath) source).path())) {
                        add(file, inputs);
                    }
                }
            } catch (IOException e) {
                throw FileErrors.of(source.name(), e);
            }
        }
        Set<String> seen = new HashSet<>();
        for (Input input : inputs) {
            if (!seen.add(input.file().toAbsolutePath().normalize() + "/" + input.entry())) {
                throw new LoadException(input.name() + " is named twice; name it once");
            }
        }
        return distinctlyNamed(inputs);
    }

    /** The ledger knows a source by its name, and two streams may have the same. */
    private static List<Input> distinctlyNamed(List<Input> inputs) {
        Set<String> names = new HashSet<>();
        List<Input> named = new ArrayList<>();
        for (Input input : inputs) {
            String name = input.name();
            for (int number = 2; !names.add(name); number++) {
                name = input.name() + "#" + number;
            }
            named.add(new Input(name, input.file(), input.entry(), input.version()));
        }
        return named;
    }

    private static List<Path> files(Path path) throws IOException {
        if (Files.exists(path)) {
            return Files.isDirectory(path) ? matching(path.toString(), path, null) : List.of(path);
        }
        Matcher url = URL.matcher(path.toString());
        if (url.matches()) {
            // It is not quoted, because it may hold a password or a token.
            throw new LoadException("a source is a " + requireNonNullElse(url.group(1), url.group(2))
                    + ": URL, not a file; name a database with --db, and download any other file first");
        }
        String last = String.valueOf(path.getFileName());
        return last.matches(".*[*?\\[{].*")
                ? matching(path.toString(), requireNonNullElse(path.getParent(), Path.of("")), last)
                : List.of(path);
    }

    /** The files of a folder that match a glob; or, with none, all that hold data. */
    private static List<Path> matching(String name, Path folder, @Nullable String glob) throws IOException {
        List<Path> files = new ArrayList<>();
        try (var listing = Files.newDirectoryStream(folder, requireNonNullElse(glob, "*"))) {
            listing.forEach(files::add);
        } catch (PatternSyntaxException e) {
            throw new LoadException(name + ": no such file, and not a glob: " + e.getDescription(), e);
        }
        files.removeIf(file -> !Files.isRegularFile(file)
                || hidden(String.valueOf(file.getFileName()))
                || (glob == null && isAbout(String.valueOf(file.getFileName()))));
        if (files.isEmpty()) {
            throw new LoadException(
                    name + ": no file " + (glob == null ? "is in this folder" : "matches") + "; check the path");
        }
        Collections.sort(files);
        return files;
    }

    /** What operating systems and spreadsheets leave beside the files. */
    private static boolean hidden(String name) {
        return HIDDEN.matcher(name).find();
    }

    /** Notes that come with a data set. A file named licenses.csv is data. */
    private static boolean isAbout(String name) {
        return ABOUT.matcher(name).matches();
    }

    private void add(Path file, List<Input> inputs) throws IOException {
        String name = file.toString();
        if (!Files.isRegularFile(file)) {
            try (InputStream pipe = Files.newInputStream(file)) {
                inputs.add(new Input(name, keep(pipe), null));
            }
        } else if (Input.extension(String.valueOf(file.getFileName())).equals("zip")) {
            try (ZipFile zip = new ZipFile(file.toFile())) {
                List<String> entries = zip.stream()
                        .filter(entry -> !entry.isDirectory() && !hidden(entry.getName()) && !isAbout(entry.getName()))
                        .map(ZipEntry::getName)
                        .sorted()
                        .toList();
                if (entries.isEmpty()) {
                    throw new LoadException(name + ": the archive has no file");
                }
                entries.forEach(entry -> inputs.add(new Input(name + "/" + entry, file, entry)));
            } catch (IOException e) {
                throw new Input(name, file, "").failure(e);
            }
        } else {
            inputs.add(new Input(name, file, null));
        }
    }

    /** A plain file with the input's bytes, for formats that jump about in theirs. */
    public Path plainFile(Input input) {
        if (!input.packed()) {
            return input.file();
        }
        try (InputStream in = input.unpacked().stream()) {
            return keep(in);
        } catch (IOException e) {
            throw input.failure(e);
        }
    }

    /** An empty file that is deleted on closing. */
    public Path newFile() throws IOException {
        Path file = Files.createTempFile("tableload", ".in");
        temporary.add(file);
        return file;
    }

    private Path keep(InputStream stream) throws IOException {
        Path file = newFile();
        try (OutputStream out = Files.newOutputStream(file)) {
            stream.transferTo(out);
        }
        return file;
    }

    @Override
    public void close() {
        temporary.forEach(file -> file.toFile().delete());
    }
}

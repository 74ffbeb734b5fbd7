package dev.tableload.internal.read;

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
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Turns sources into files that can be read more than once, and deletes the temporary ones when closed. */
public final class Inputs implements AutoCloseable {
    private static final Pattern ABOUT =
            Pattern.compile("(?i)(.*/)?(readme|licen[cs]e|copying)(\\.txt)?|.*\\.(md|pdf)");

    private final List<Path> temporary = new ArrayList<>();

    /** The files of folders, globs and archives come in the order of their names. */
    public List<Input> of(List<Source> sources) {
        if (sources.isEmpty()) {
            throw new LoadException("there is no source; name a file");
        }
        List<Input> inputs = new ArrayList<>();
        for (Source source : sources) {
            try {
                if (source instanceof Source.FromStream stream) {
                    inputs.add(new Input(stream.name(), keep(stream.stream()), null));
                } else {
                    for (Path file : files(((Source.FromPath) source).path())) {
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
        return inputs;
    }

    private static List<Path> files(Path path) throws IOException {
        boolean folder = Files.isDirectory(path);
        String last = String.valueOf(path.getFileName());
        if (!folder && (Files.exists(path) || !last.matches(".*[*?\\[{].*"))) {
            return List.of(path);
        }
        Path parent = folder ? path : requireNonNullElse(path.getParent(), Path.of(""));
        List<Path> files = new ArrayList<>();
        try (var listing = Files.newDirectoryStream(parent, folder ? "*" : last)) {
            listing.forEach(files::add);
        } catch (PatternSyntaxException e) {
            throw new LoadException(path + ": no such file, and not a glob: " + e.getDescription(), e);
        }
        files.removeIf(file -> !Files.isRegularFile(file)
                || hidden(String.valueOf(file.getFileName()))
                || (folder && isAbout(String.valueOf(file.getFileName()))));
        if (files.isEmpty()) {
            throw new LoadException(
                    path + ": no file " + (folder ? "is in this folder" : "matches") + "; check the path");
        }
        Collections.sort(files);
        return files;
    }

    /** What operating systems and spreadsheets leave beside the files. */
    private static boolean hidden(String name) {
        return name.startsWith(".") || name.startsWith("~$") || name.startsWith("__MACOSX/") || name.contains("/.");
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
    Path plainFile(Input input) {
        if (!input.packed()) {
            return input.file();
        }
        try (InputStream in = input.unpacked().stream()) {
            return keep(in);
        } catch (IOException e) {
            throw input.failure(e);
        }
    }

    private Path keep(InputStream stream) throws IOException {
        Path file = Files.createTempFile("tableload", ".in");
        temporary.add(file);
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

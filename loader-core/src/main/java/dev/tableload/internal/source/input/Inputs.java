package dev.tableload.internal.source.input;

import static java.util.Objects.requireNonNullElse;

import dev.tableload.internal.source.remote.Downloads;
import dev.tableload.internal.text.FileErrors;
import dev.tableload.internal.text.Names;
import dev.tableload.report.LoadListener;
import dev.tableload.row.LoadException;
import dev.tableload.spec.Source;
import dev.tableload.spi.Store;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.FileSystemNotFoundException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.IOCase;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Turns sources into files that can be read more than once, and deletes the temporary ones when closed. */
public final class Inputs implements AutoCloseable {
    private static final Pattern ABOUT =
            Pattern.compile("(?i)(.*/)?(readme|licen[cs]e|copying)(\\.txt)?|.*\\.(md|pdf)");

    /** A path has one slash where the URL had two. */
    private static final Pattern URL = Pattern.compile("(?is)(?:.*?[/\\\\])??(?:(jdbc):|([a-z][a-z0-9+]+):[/\\\\]).*");

    private static final Pattern HIDDEN = Pattern.compile("(?:^|[/\\\\])(?:\\.(?!\\.?[/\\\\])|~\\$|__MACOSX[/\\\\])");

    /** An archive's name or glob, and a glob for its members. */
    private static final Pattern MEMBERS = Pattern.compile("(?is)(.*?\\.zip(?:\\?[^!]*=[^!]*)?)!(.+)");

    private final List<Path> temporary = new ArrayList<>();
    private final List<Archive> archives = new ArrayList<>();
    private final Supplier<Downloads> connect;
    private @Nullable Downloads downloads;

    /** For files that need no fetching. */
    public Inputs() {
        this(() -> new Downloads(List.of(), LoadListener.NONE));
    }

    /** {@code connect} is called for the first URL. */
    public Inputs(Supplier<Downloads> connect) {
        this.connect = connect;
    }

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
                    add(source, inputs);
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
            named.add(new Input(name, input.file(), input.member(), input.version()));
        }
        return named;
    }

    private void add(Source source, List<Input> inputs) throws IOException {
        Matcher parts = MEMBERS.matcher(source instanceof Source.FromUrl url ? url.url() : source.name());
        String members = parts.matches() && !(source instanceof Source.FromPath given && Files.exists(given.path()))
                ? parts.group(2)
                : null;
        if (source instanceof Source.FromUrl url) {
            // The URL's query may also stand after the members.
            String[] globAndQuery = requireNonNullElse(members, "").split("(?=\\?[^?]*=)", 2);
            fetch(
                    members == null
                            ? url
                            : new Source.FromUrl(parts.group(1) + (globAndQuery.length > 1 ? globAndQuery[1] : "")),
                    members == null ? null : globAndQuery[0],
                    inputs);
            return;
        }
        Path base = source instanceof Source.FromGlob glob ? glob.folder() : ((Source.FromPath) source).path();
        Source local = members == null ? source : Source.in(base.getFileSystem().getPath(""), parts.group(1));
        for (Path file : local instanceof Source.FromGlob glob
                ? matching(local.name(), glob.folder(), glob.glob())
                : files(((Source.FromPath) local).path())) {
            add(file.toString(), file, members, inputs);
        }
    }

    private void fetch(Source.FromUrl source, @Nullable String members, List<Input> inputs) throws IOException {
        downloads = downloads != null ? downloads : connect.get();
        Store store = downloads.storeOf(source).orElse(null);
        if (store == null) {
            for (Path file : files(installedPath(source))) {
                add(
                        source.scheme().equals("file")
                                ? file.toString()
                                : new Source.FromUrl(file.toUri().toString()).name(),
                        file,
                        members,
                        inputs);
            }
            return;
        }
        for (Source.FromUrl one : downloads.expand(
                store, source, name -> !hidden(name) && !(source.url().endsWith("/") && isAbout(name)))) {
            Path file = newFile();
            if (downloads.fetch(store, one, file) && !new Input(one.name(), file, null).packed()) {
                file = plainFile(new Input(one.name() + ".gz", file, null));
            }
            add(one.name(), file, members, inputs);
        }
    }

    private static Path installedPath(Source.FromUrl source) {
        try {
            return Path.of(URI.create(source.url()));
        } catch (FileSystemNotFoundException | IllegalArgumentException e) {
            // Only its scheme is quoted, because it may hold a password in any place.
            throw new LoadException(
                    source.scheme().equals("s3")
                            ? "s3: URLs need loader-s3 on the class path"
                            : "a source is a " + source.scheme()
                                    + ": URL, which cannot be read; use http, https or s3. A database is named with --db or --from");
        }
    }

    private static List<Path> files(Path path) throws IOException {
        if (Files.exists(path)) {
            return Files.isDirectory(path) ? matching(path.toString(), path, null) : List.of(path);
        }
        Matcher url = URL.matcher(path.toString());
        if (url.matches()) {
            // It is not quoted, because it may hold a password or a token.
            throw new LoadException("a source is a " + requireNonNullElse(url.group(1), url.group(2))
                    + ": URL, not a file; name a database with --db, and give a file's URL as a URL, not as a path");
        }
        String last = String.valueOf(path.getFileName());
        return last.matches(".*[*?\\[{].*")
                ? matching(
                        path.toString(),
                        requireNonNullElse(
                                path.getParent(), path.getFileSystem().getPath("")),
                        last)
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

    /** What may not be read twice, or not cheaply, is copied first: a pipe, or a file of another file system. */
    private void add(String name, Path given, @Nullable String members, List<Input> inputs) throws IOException {
        Path file = given;
        if (!Files.isRegularFile(given) || !given.getFileSystem().equals(FileSystems.getDefault())) {
            try (InputStream in = Files.newInputStream(given)) {
                file = keep(in);
            }
        }
        if (!Input.extension(FilenameUtils.getName(name)).equals("zip")) {
            inputs.add(new Input(name, file, null));
            return;
        }
        try {
            archives.add(0, new Archive(file));
        } catch (IOException e) {
            throw Input.damaged(name, e);
        }
        List<Archive.Member> all = archives.get(0).members().stream()
                .filter(member -> !hidden(member.name()))
                .toList();
        List<Archive.Member> chosen = all.stream()
                .filter(member -> members == null
                        ? !isAbout(member.name())
                        : FilenameUtils.wildcardMatch(
                                members.contains("/") ? member.name() : FilenameUtils.getName(member.name()),
                                members,
                                IOCase.SENSITIVE))
                .toList();
        if (chosen.isEmpty()) {
            throw new LoadException(name + ": the archive has no file"
                    + (members == null
                            ? ""
                            : " that matches " + members
                                    + Names.hint(
                                            members,
                                            all.stream()
                                                    .map(Archive.Member::name)
                                                    .toList())));
        }
        for (Archive.Member member : chosen) {
            inputs.add(new Input(name + "/" + member.name(), file, member));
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
        archives.forEach(IOUtils::closeQuietly);
        Optional.ofNullable(downloads).ifPresent(Downloads::close);
        temporary.forEach(file -> file.toFile().delete());
    }
}

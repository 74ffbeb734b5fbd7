package dev.tableload.internal.source.remote;

import dev.tableload.report.LoadListener;
import dev.tableload.row.LoadException;
import dev.tableload.row.Secrets;
import dev.tableload.spec.Source;
import dev.tableload.spi.Store;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.IOCase;

/** Fetches files through the {@link Store} for their URL, whole or not at all. */
public final class Downloads implements AutoCloseable {
    private static final int ATTEMPTS = 3;
    private static final Pattern WILDCARD = Pattern.compile("[*?]");

    private interface Attempt<T> {
        T run() throws IOException;
    }

    private final List<Store> stores;
    private final LoadListener listener;

    public Downloads(List<Store> stores, LoadListener listener) {
        this.stores = stores;
        this.listener = listener;
    }

    public Optional<Store> storeOf(Source.FromUrl source) {
        return stores.stream()
                .filter(store -> store.schemes().contains(source.scheme()))
                .findFirst();
    }

    /** The files that a URL stands for, in the order of their names. {@code wanted} judges the names of a folder's. */
    public List<Source.FromUrl> expand(Store store, Source.FromUrl source, Predicate<String> wanted) {
        String url = source.url();
        Matcher wildcard = WILDCARD.matcher(url);
        boolean isGlob = wildcard.find();
        if (!store.lists() || !(isGlob || url.endsWith("/"))) {
            return List.of(source);
        }
        String beginning = isGlob ? url.substring(0, wildcard.start()) : url;
        String[] parts = (isGlob ? url : url + "*").split("/", -1);
        List<Source.FromUrl> found =
                patiently(source, () -> store.list(beginning, url.indexOf('/', beginning.length()) >= 0)).stream()
                        .filter(file -> {
                            String[] own = file.split("/", -1);
                            return own.length == parts.length
                                    && !file.endsWith("/")
                                    && IntStream.range(0, own.length)
                                            .allMatch(i ->
                                                    FilenameUtils.wildcardMatch(own[i], parts[i], IOCase.SENSITIVE))
                                    && wanted.test(own[own.length - 1]);
                        })
                        .sorted()
                        .map(Source.FromUrl::new)
                        .toList();
        if (found.isEmpty()) {
            throw new LoadException(
                    source.name() + ": no file " + (isGlob ? "matches" : "is in this folder") + "; check the path");
        }
        return found;
    }

    /** Fills a file with a source's bytes. Says whether they are packed with gzip, only for the transfer. */
    public boolean fetch(Store store, Source.FromUrl source, Path file) {
        return patiently(source, () -> {
            Store.Download download = store.open(source.url());
            try (InputStream in = download.stream();
                    OutputStream out = Files.newOutputStream(file)) {
                byte[] buffer = new byte[1 << 16];
                long bytes = 0;
                for (int read; (read = in.read(buffer)) >= 0; ) {
                    out.write(buffer, 0, read);
                    bytes += read;
                    listener.fetching(source.name(), bytes, download.size());
                    requireWanted();
                }
                if (download.size() >= 0 && bytes != download.size()) {
                    throw new EOFException("it was cut short after " + bytes + " of " + download.size() + " bytes");
                }
                return download.gzipped();
            }
        });
    }

    private void requireWanted() {
        if (listener.cancelled()) {
            throw new LoadException("the load was stopped");
        }
    }

    /** Reading changes nothing, so it is safe to try again. The causes are left out, since they may quote the URL. */
    private <T> T patiently(Source.FromUrl source, Attempt<T> work) {
        for (int attempt = 1; ; attempt++) {
            try {
                requireWanted();
                return work.run();
            } catch (IOException e) {
                if (attempt == ATTEMPTS) {
                    String finding = e instanceof SocketTimeoutException
                            ? "the server stopped sending"
                            : Secrets.hide(String.valueOf(e.getMessage()));
                    throw new LoadException(
                            source.name() + ": " + finding + ", in each of " + ATTEMPTS + " attempts; try again later");
                }
                LockSupport.parkNanos(500_000_000L * attempt * attempt);
            } catch (LoadException e) {
                throw new LoadException(source.name() + ": " + Secrets.hide(e.finding()));
            }
        }
    }

    @Override
    public void close() {
        stores.forEach(Store::close);
    }
}

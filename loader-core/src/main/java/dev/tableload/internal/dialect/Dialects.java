package dev.tableload.internal.dialect;

import static java.util.stream.Collectors.joining;

import dev.tableload.internal.jdbc.DatabaseUrl;
import dev.tableload.row.LoadException;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.stream.Stream;

/** Finds a database's dialect, among those on the class path. */
public final class Dialects {
    private Dialects() {}

    /** For a URL, or a product's name. A database that no dialect knows gets the standard one. */
    public static Dialect of(String name) {
        String product = name.contains(":") ? DatabaseUrl.parse(name).vendor() : name;
        return known(product).orElseGet(() -> known(Dialect.STANDARD).orElseThrow());
    }

    /** For what a user has typed, in which an unknown name is a mistake. */
    public static Dialect named(String name) {
        return name.contains(":")
                ? of(name)
                : known(name)
                        .orElseThrow(() -> new LoadException("\"" + name + "\" is not a dialect; use "
                                + all().map(Dialect::name).collect(joining(", "))));
    }

    private static Optional<Dialect> known(String product) {
        return all().filter(dialect -> dialect.handles(product)).findFirst();
    }

    private static Stream<Dialect> all() {
        return ServiceLoader.load(Dialect.class, Dialect.class.getClassLoader()).stream()
                .map(ServiceLoader.Provider::get);
    }
}

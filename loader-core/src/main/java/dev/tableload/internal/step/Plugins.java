package dev.tableload.internal.step;

import static java.util.Objects.requireNonNullElse;

import dev.tableload.internal.config.Binding;
import dev.tableload.internal.config.Node;
import dev.tableload.internal.text.Names;
import dev.tableload.row.LoadException;
import dev.tableload.spec.Step;
import dev.tableload.spi.Processor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The user's processors, functions and formats: those on the class path, and those in a folder of jars. */
public final class Plugins implements AutoCloseable {
    /** A processor that has been set up, with the fields that it declared. */
    public record Configured(Processor<?> processor, List<String> reads, List<String> writes) {}

    private final ClassLoader loader;
    private final @Nullable URLClassLoader own;
    private final Map<Integer, Configured> configured = new HashMap<>();

    public Plugins(@Nullable Path folder) {
        ClassLoader parent =
                requireNonNullElse(Thread.currentThread().getContextClassLoader(), Plugins.class.getClassLoader());
        this.own = folder == null ? null : new URLClassLoader(jars(folder), parent);
        this.loader = own == null ? parent : own;
    }

    private static URL[] jars(Path folder) {
        List<URL> jars = new ArrayList<>();
        try (Stream<Path> files = Files.list(folder)) {
            for (Path jar : files.filter(file -> file.toString().endsWith(".jar"))
                    .sorted()
                    .toList()) {
                jars.add(jar.toUri().toURL());
            }
        } catch (IOException e) {
            throw new LoadException(folder + " is not a folder that can be read; --plugins takes a folder of jars", e);
        }
        return jars.toArray(URL[]::new);
    }

    public <T> List<T> all(Class<T> service) {
        try {
            return ServiceLoader.load(service, loader).stream()
                    .map(ServiceLoader.Provider::get)
                    .toList();
        } catch (ServiceConfigurationError | LinkageError e) {
            throw new LoadException(
                    "a plug-in cannot be loaded: " + e.getMessage()
                            + "; check that it has a public constructor, and that the jars it needs are beside it",
                    e);
        }
    }

    /** The processor for the step at this place. All the sources of a load share it, and so its state. */
    public Configured processor(int place, Step.Plugin step) {
        return configured.computeIfAbsent(place, unused -> {
            List<Processor<?>> all = new ArrayList<>();
            all(Processor.class).forEach(all::add);
            List<String> names = all.stream().map(Processor::name).toList();
            int found = Names.find(step.name(), names);
            if (found < 0) {
                throw new LoadException("there is no processor \"" + step.name() + "\""
                        + (names.isEmpty()
                                ? "; name the folder of its jar with --plugins"
                                : Names.hint(step.name(), names)));
            }
            return setUp(all.get(found), Node.of("processor \"" + step.name() + "\"", step.properties()));
        });
    }

    private static <C extends Record> Configured setUp(Processor<C> processor, Node properties) {
        Configured result = new Configured(processor, new ArrayList<>(), new ArrayList<>());
        C configuration = Binding.toRecord(properties, processor.configuration());
        try {
            processor.setUp(configuration, new Processor.Fields() {
                @Override
                public void reads(String name) {
                    result.reads.add(name);
                }

                @Override
                public void writes(String name) {
                    result.writes.add(name);
                }
            });
        } catch (RuntimeException e) {
            throw properties.error(
                    e instanceof IllegalArgumentException ? String.valueOf(e.getMessage()) : "its set-up failed: " + e);
        }
        return result;
    }

    @Override
    public void close() {
        try {
            if (own != null) {
                own.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

package dev.tableload.cli;

import static java.util.Objects.requireNonNullElse;

import dev.tableload.row.LoadException;
import dev.tableload.spi.DialectPlugin;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Driver;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * Puts a folder of jars on the class path by starting the command again, with those and Tableload's own in one class loader. Only
 * so do JDBC and Flyway find a driver or a module there.
 */
final class PluginJars {
    private static final String LOADED = "tableload.plugins";
    private static final List<String> SERVICES =
            List.of("java.sql.Driver", "org.flywaydb.core.extensibility.Plugin", DialectPlugin.class.getName());

    /** The arguments of the process; null if a command runs inside another program. */
    private static String @Nullable [] arguments;

    private PluginJars() {}

    /** Takes in the folder of {@code TABLELOAD_PLUGINS}. It does not return if there is one. */
    static void atStart(String[] given) {
        arguments = given;
        String folder = System.getenv().getOrDefault("TABLELOAD_PLUGINS", "");
        if (!folder.isEmpty()) {
            restartWith(Path.of(folder), true);
        }
    }

    /** Before a connection is made. It does not return if the folder has something for databases. */
    static void beforeConnecting(Path folder) {
        restartWith(folder, false);
    }

    private static void restartWith(Path folder, boolean always) {
        String loaded = System.getProperty(LOADED, "");
        if (arguments == null || List.of(loaded.split(File.pathSeparator, -1)).contains(folder.toString())) {
            return;
        }
        try {
            if (!always && !servesDatabases(jars(folder))) {
                return;
            }
            List<URL> urls = new ArrayList<>();
            for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
                urls.add(Path.of(entry).toUri().toURL());
            }
            String folders = loaded.isEmpty() ? folder.toString() : loaded + File.pathSeparator + folder;
            for (String each : folders.split(File.pathSeparator, -1)) {
                for (Path jar : jars(Path.of(each))) {
                    urls.add(jar.toUri().toURL());
                }
            }
            System.setProperty(LOADED, folders);
            ClassLoader all = new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
            Thread.currentThread().setContextClassLoader(all);
            // JDBC looks for drivers once in a process, so each must be loaded anew to register itself.
            ServiceLoader.load(Driver.class, all).stream().forEach(ServiceLoader.Provider::get);
            all.loadClass(Main.class.getName())
                    .getMethod("main", String[].class)
                    .invoke(null, (Object) arguments);
        } catch (IOException e) {
            throw new LoadException(
                    folder + " is not a folder of jars that can be read; check --plugins and TABLELOAD_PLUGINS", e);
        } catch (ReflectiveOperationException | ServiceConfigurationError | LinkageError e) {
            throw new LoadException(
                    "a jar in " + folder + " cannot be loaded: " + requireNonNullElse(e.getCause(), e)
                            + "; check that the jars it needs are beside it",
                    e);
        }
    }

    private static List<Path> jars(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().endsWith(".jar"))
                    .sorted()
                    .toList();
        }
    }

    private static boolean servesDatabases(List<Path> jars) throws IOException {
        for (Path jar : jars) {
            try (ZipFile zip = new ZipFile(jar.toFile())) {
                if (SERVICES.stream().anyMatch(service -> zip.getEntry("META-INF/services/" + service) != null)) {
                    return true;
                }
            }
        }
        return false;
    }
}

package dev.tableload.spark.internal;

import static java.util.Objects.requireNonNullElse;

import dev.tableload.internal.config.Documents;
import dev.tableload.internal.config.Node;
import dev.tableload.internal.config.SpecFormat;
import dev.tableload.internal.parts.Terms;
import dev.tableload.internal.text.Json;
import dev.tableload.internal.text.Names;
import dev.tableload.row.LoadException;
import dev.tableload.spec.LoadSpec;
import java.io.Serializable;
import java.nio.file.Path;
import java.sql.Driver;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructType;

/**
 * A write's options and columns, in a form that reaches the executors.
 *
 * @param given by their names as a job file spells them
 * @param account the user and the password, as the environment would have them
 */
record Options(Map<String, String> given, Map<String, String> account, StructType schema) implements Serializable {
    private static final List<String> OWN = List.of("url", "user", "password", "name", "writers", "ledgerSchema");
    private static final List<String> SPARKS = List.of("checkpointLocation", "queryName");
    private static final SpecFormat FORMAT = new SpecFormat(Path.of(""));

    static {
        // Java looks for drivers on the class path only, which jars given by --jars are not on.
        ServiceLoader.load(Driver.class, Options.class.getClassLoader()).forEach(driver -> {});
    }

    /** On Spark's driver, which settles all that executors might see otherwise. */
    static Options of(Map<String, String> raw, StructType schema) {
        List<String> known = Stream.of(OWN, SPARKS, FORMAT.names())
                .flatMap(Collection::stream)
                .distinct()
                .toList();
        Map<String, String> given = new LinkedHashMap<>();
        raw.forEach((name, value) -> {
            int found = Names.find(name, known);
            if (found < 0) {
                throw new LoadException("tableload has no option \"" + name + "\"; the nearest is \""
                        + Names.nearest(name, known).orElse("") + "\"");
            }
            given.put(known.get(found), requireNonNullElse(value, ""));
        });
        given.putIfAbsent("decimal", ".");
        given.putIfAbsent("zone", SQLConf.get().sessionLocalTimeZone());
        Map<String, String> account = new HashMap<>();
        for (String key : List.of("user", "password")) {
            String variable = "TABLELOAD_" + key.toUpperCase(Locale.ROOT);
            Optional.ofNullable(given.getOrDefault(key, System.getenv(variable)))
                    .ifPresent(value -> account.put(variable, value));
        }
        Options options = new Options(given, account, schema);
        options.table();
        options.writers();
        if (given.getOrDefault("name", "").length() > 200) {
            throw new LoadException("the option name has more than the limit of 200 characters; shorten it");
        }
        // A schema's file may be on this machine only.
        given.computeIfPresent(
                "schema",
                (key, value) -> Json.write(FORMAT.write(options.spec()).get(key)));
        return options;
    }

    private String required(String name, String meaning) {
        String value = given.getOrDefault(name, "");
        if (value.isBlank()) {
            throw new LoadException("tableload needs the option " + name + ": " + meaning);
        }
        return value;
    }

    String table() {
        return required("table", "the table to load");
    }

    Optional<String> name() {
        return Optional.ofNullable(given.get("name")).filter(name -> !name.isBlank());
    }

    int writers() {
        Node writers = Node.of("the option writers", given.getOrDefault("writers", "8"));
        if (writers.integer() < 1) {
            throw writers.error("it must be at least 1");
        }
        return writers.integer();
    }

    Terms terms() {
        Map<String, String> environment = new HashMap<>(System.getenv());
        environment.putAll(account);
        return new Terms(
                required("url", "the database's JDBC URL"),
                environment,
                given.getOrDefault("ledgerSchema", "tableload"),
                spec(),
                new RowEncoder(schema).fields());
    }

    private LoadSpec spec() {
        Map<String, Node> settings = new LinkedHashMap<>();
        given.forEach((name, value) -> {
            if (!OWN.contains(name) && !SPARKS.contains(name)) {
                settings.put(name, node(name, value));
            }
        });
        Node document = new Node("the options", 0, settings);
        return document.checked(
                () -> FORMAT.read(document, LoadSpec.from(List.of())).build());
    }

    /** An option is text, so a list or a map is written in YAML. */
    private static Node node(String name, String value) {
        String place = "the option " + name;
        if (value.matches("(?s)\\s*(\\[|\\{|- ).*")) {
            return Documents.yaml(place, value);
        }
        return Node.of(
                place,
                List.of("key", "ignore").contains(name) ? List.of(value.strip().split(" *, *", -1)) : value);
    }

    /** Without the password. */
    @Override
    public String toString() {
        return "the options for " + table();
    }
}

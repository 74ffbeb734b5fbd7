package dev.tableload;

import dev.tableload.internal.config.Documents;
import dev.tableload.internal.config.JobFormat;
import dev.tableload.internal.config.Node;
import dev.tableload.internal.config.SpecFormat;
import dev.tableload.internal.source.input.Input;
import dev.tableload.internal.source.input.Inputs;
import dev.tableload.row.LoadException;
import dev.tableload.spec.Job;
import dev.tableload.spec.LoadSpec;
import dev.tableload.spec.Source;
import dev.tableload.spec.Step;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Jobs from files and folders. */
public final class Jobs {
    private Jobs() {}

    /** Reads a job file, with the process's environment for its variables; or makes a job of a folder. */
    public static Job read(Path path) {
        return read(path, System.getenv(), settings -> {});
    }

    /**
     * Reads a job file, or makes a job of a folder whose files are named after their tables.
     *
     * @param overrides changes the settings of every load
     */
    public static Job read(Path path, Map<String, String> environment, Consumer<LoadSpec.Builder> overrides) {
        if (!Files.isDirectory(path)) {
            return JobFormat.read(path, environment, overrides);
        }
        Map<String, List<Source>> tables = new TreeMap<>();
        try (Inputs inputs = new Inputs()) {
            for (Input input : inputs.of(List.of(Source.of(path)))) {
                if (input.entry() != null) {
                    throw new LoadException(
                            input.file() + " is an archive of files; unpack it, or name it in a job file");
                }
                tables.computeIfAbsent(input.baseName(), table -> new ArrayList<>())
                        .add(Source.of(input.file()));
            }
        }
        return new Job(
                null,
                null,
                null,
                null,
                tables.values().stream()
                        .map(sources -> {
                            LoadSpec.Builder builder = LoadSpec.from(sources);
                            overrides.accept(builder);
                            return builder.build();
                        })
                        .toList(),
                false);
    }

    /**
     * Applies one setting as a job file has it, such as {@code dateOrder} and {@code dmy}.
     *
     * @param value text, or a list or map of texts
     * @throws IllegalArgumentException if the key or the value is wrong
     */
    public static void applySetting(LoadSpec.Builder builder, String key, Object value) {
        try {
            new SpecFormat(Path.of("")).read(Node.of("", Map.of(key, value)), builder);
        } catch (LoadException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    /** Reads steps written as in a job file, such as {@code {processor: name, with: {key: value}}}. */
    public static List<Step> steps(String yaml) {
        return new SpecFormat(Path.of(""))
                .read(
                        new Node("the step", 0, Map.of("steps", Documents.yaml("the step", yaml))),
                        LoadSpec.from(List.of()))
                .build()
                .steps();
    }
}

package dev.tableload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tableload.report.LoadReport;
import dev.tableload.row.LoadException;
import dev.tableload.schema.SchemaDef;
import dev.tableload.spec.LoadSpec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.io.TempDir;

/** Reads files through the public API, with no database. */
abstract class WithoutDatabase {
    @TempDir
    Path folder;

    LoadReport report;

    Path file(String name, byte[] bytes) {
        try {
            return Files.write(folder.resolve(name), bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Path file(String name, String text) {
        return file(name, text.getBytes(UTF_8));
    }

    /** {@code fields} is the body of a YAML map. */
    SchemaDef schema(String fields) {
        return Schemas.read(file("schema.yaml", "entities: {t: {fields: {" + fields + "}}}"));
    }

    LoadSpec.Builder csv(String fields, String text) {
        return LoadSpec.from(file("in.csv", text)).schema(schema(fields));
    }

    /** Each record in file order: its values, or {@code line!code}. */
    List<String> read(LoadSpec.Builder spec) {
        List<String> records = new ArrayList<>();
        report = Loader.read(
                spec.build(),
                row -> records.add(row.names().stream()
                        .map(name -> Objects.toString(row.getText(name), "~"))
                        .collect(joining("|"))),
                reject -> records.add(reject.line() + "!" + reject.problem().code()));
        return records;
    }

    void assertRefused(LoadSpec.Builder spec, String... words) {
        assertThatThrownBy(() -> read(spec)).isInstanceOf(LoadException.class).hasMessageContainingAll(words);
    }
}

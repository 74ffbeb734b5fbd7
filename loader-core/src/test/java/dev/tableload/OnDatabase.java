package dev.tableload;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tableload.report.LoadReport;
import dev.tableload.report.RejectQuery;
import dev.tableload.row.LoadException;
import dev.tableload.row.Reject;
import dev.tableload.schema.SchemaDef;
import dev.tableload.spec.LoadSpec;
import dev.tableload.testing.Relay;
import dev.tableload.testing.TestDatabase;
import dev.tableload.testing.Vendor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** An empty database and a folder for each test. */
abstract class OnDatabase {
    @TempDir
    Path folder;

    TestDatabase db;
    Loader loader;

    abstract Vendor vendor();

    @BeforeEach
    void connect() {
        Optional<TestDatabase> fresh = vendor().freshDatabase();
        assumeTrue(fresh.isPresent());
        db = fresh.get();
        loader = Loader.connect(db.url(), Map.of());
    }

    @AfterEach
    void disconnect() {
        if (loader != null) {
            loader.close();
        }
        if (db != null && (vendor() == Vendor.H2 || vendor() == Vendor.HSQLDB)) {
            db.run("SHUTDOWN");
        }
    }

    /** Runs statements that are separated by semicolons. */
    void sql(String script) {
        db.run(script.split("; ", -1));
    }

    /** A line to the server that can be slowed or cut. */
    Relay relay(Duration roundTrip) {
        assumeTrue(db.url().matches(".*//(127.0.0.1|localhost):\\d+/.*"));
        return new Relay(Integer.parseInt(db.url().replaceFirst(".*:(\\d+)/.*", "$1")), roundTrip);
    }

    Loader through(Relay relay) {
        return Loader.connect(db.url().replaceFirst(":\\d+/", ":" + relay.port() + "/") + "&sslmode=disable", Map.of());
    }

    Path file(String name, String text) {
        try {
            return Files.writeString(folder.resolve(name), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    LoadSpec.Builder csv(String table, String text) {
        return LoadSpec.from(file("in.csv", text)).into(table);
    }

    LoadReport load(LoadSpec.Builder spec) {
        return loader.load(spec.build());
    }

    SchemaDef schema(String yaml) {
        return Schemas.read(file("schema.yaml", yaml));
    }

    List<String> table(String name) {
        return db.rows("SELECT * FROM " + name + " ORDER BY 1, 2");
    }

    /** The line and code of each open reject, by plain SQL. */
    List<String> rejects() {
        return db.rows("SELECT line, code FROM tableload.rejects WHERE status = 'open' ORDER BY id");
    }

    /** "load 1", but that Firebird 3 begins to count after an identity's start. */
    String firstLoad() {
        return vendor() == Vendor.FIREBIRD ? "load 2" : "load 1";
    }

    Reject firstReject() {
        return loader.ledger().rejects(RejectQuery.open()).findFirst().orElseThrow();
    }

    void assertRefused(LoadSpec.Builder spec, String... words) {
        assertThatThrownBy(() -> load(spec)).isInstanceOf(LoadException.class).hasMessageContainingAll(words);
    }

    static String lines(String header, int count, IntFunction<String> line) {
        return IntStream.rangeClosed(1, count).mapToObj(line).collect(joining("\n", header + "\n", "\n"));
    }

    static <T> List<T> atOnce(int count, Callable<T> work) throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(count);
        try {
            List<T> results = new ArrayList<>();
            for (Future<T> result : threads.invokeAll(Collections.nCopies(count, work))) {
                results.add(result.get());
            }
            return results;
        } finally {
            threads.shutdown();
        }
    }
}

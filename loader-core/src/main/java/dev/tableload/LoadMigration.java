package dev.tableload;

import static java.util.Objects.requireNonNull;

import dev.tableload.row.LoadException;
import dev.tableload.spec.LoadSpec;
import dev.tableload.spec.Source;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.flywaydb.core.api.migration.BaseJavaMigration;
import org.flywaydb.core.api.migration.Context;
import org.jspecify.annotations.Nullable;

/**
 * A Flyway migration that loads a file inside the migration's own transaction, so that reference data is versioned with
 * the schema. Its checksum follows the file: Flyway notices an edit, and runs a repeatable migration again.
 *
 * <pre>{@code
 * public class R__Countries extends LoadMigration {
 *     public R__Countries() {
 *         super("db/countries.csv", load -> load.into("countries").mode(Mode.UPSERT));
 *     }
 * }
 * }</pre>
 */
public abstract class LoadMigration extends BaseJavaMigration {
    private final String name;
    private final Callable<@Nullable InputStream> open;
    private final Consumer<LoadSpec.Builder> settings;

    /** Loads a resource of the class path. Any reject fails the migration, unless the settings state a limit. */
    protected LoadMigration(String resource, Consumer<LoadSpec.Builder> settings) {
        this.name = resource;
        this.open = () -> requireNonNull(getClass().getClassLoader()).getResourceAsStream(resource);
        this.settings = settings;
    }

    /** Loads a file. */
    protected LoadMigration(Path file, Consumer<LoadSpec.Builder> settings) {
        this.name = file.toString();
        this.open = () -> Files.exists(file) ? Files.newInputStream(file) : null;
        this.settings = settings;
    }

    /** The schema of the ledger. */
    protected String ledgerSchema() {
        return "tableload";
    }

    private InputStream open() throws Exception {
        InputStream in = open.call();
        if (in == null) {
            throw new LoadException(
                    name + ": no such file; check the path in " + getClass().getName());
        }
        return in;
    }

    @Override
    public final Integer getChecksum() {
        try (var in = new CheckedInputStream(open(), new CRC32())) {
            in.transferTo(OutputStream.nullOutputStream());
            return (int) in.getChecksum().getValue();
        } catch (Exception e) {
            throw e instanceof LoadException known ? known : new LoadException(name + ": " + e.getMessage(), e);
        }
    }

    @Override
    public final void migrate(Context context) throws Exception {
        try (InputStream in = open();
                Loader loader = Loader.on(context.getConfiguration().getDataSource())) {
            // Whether it has run before is Flyway's to say.
            LoadSpec.Builder spec =
                    LoadSpec.from(List.of(Source.of(name, in))).maxRejects(0).again(true);
            settings.accept(spec);
            loader.withLedgerSchema(ledgerSchema()).loadAsMigration(context.getConnection(), spec.build());
        }
    }
}

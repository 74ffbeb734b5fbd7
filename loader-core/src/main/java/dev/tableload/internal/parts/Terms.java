package dev.tableload.internal.parts;

import dev.tableload.internal.database.Database;
import dev.tableload.internal.database.TableFinder;
import dev.tableload.internal.dialect.Exporter;
import dev.tableload.internal.engine.planning.PlannedLoad;
import dev.tableload.internal.jdbc.Session;
import dev.tableload.internal.ledger.admission.History;
import dev.tableload.internal.query.PartRows;
import dev.tableload.internal.step.Plugins;
import dev.tableload.row.LoadException;
import dev.tableload.spec.LoadSpec;
import dev.tableload.spec.Mode;
import dev.tableload.spec.Writing;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.slf4j.LoggerFactory;

/**
 * What all the processes of a load agree on.
 *
 * @param environment where the user and the password may be found
 * @param ledger the ledger's schema
 */
public record Terms(
        String url, Map<String, String> environment, String ledger, LoadSpec spec, List<Exporter.Field> fields) {
    /** Finds every mistake that shows before the first row, and writes nothing. */
    public void check() {
        try (Database database = Database.connectOnce(url, environment)) {
            plan(database, "the rows");
        }
    }

    /** What the ledger is to know of the load. {@code look} sees the table as it is by then. */
    record Planned(Function<Session, History.View> look, String spec) {}

    Planned plan(Database database, String name) {
        refuseOptions();
        try (PartRows none = new PartRows(name, fields);
                Plugins plugins = new Plugins(spec.plugins())) {
            none.end();
            return database.with(session -> {
                PlannedLoad plan = PlannedLoad.of(
                        spec, none, plugins, new TableFinder(session, database.dialect()), UnaryOperator.identity());
                refuse(
                        plan.sources().get(0).plan.isStateful(),
                        "a carry, or a processor that remembers rows, needs all rows in one order");
                plan.sources().get(0).warnings().forEach(LoggerFactory.getLogger(Terms.class)::warn);
                return new Planned(later -> plan.view(later, database.dialect()), plan.storedSpec());
            });
        }
    }

    private void refuseOptions() {
        Writing writing = spec.writing();
        String whole = " needs one transaction, and each part has its own";
        refuse(writing.mode() == Mode.REPLACE || writing.mode() == Mode.SYNC, "mode " + writing.mode() + whole);
        refuse(writing.exclusive(), "exclusive" + whole);
        refuse(writing.dryRun(), "dryRun" + whole);
        refuse(!spec.feed().expectations().isEmpty(), "expect" + whole);
        refuse(writing.create(), "create needs all rows in one place, to choose the types");
        refuse(
                writing.rejectsOutput() != null,
                "rejectsFile needs all rows in one place; \"tableload rejects export\" writes such a file");
        refuse(
                writing.resumable() || writing.again(),
                "resumable and again are for files; here the name says whether a load goes on");
        refuse(
                !spec.reading()
                        .equals(LoadSpec.from(List.of())
                                .trim(spec.reading().trim())
                                .build()
                                .reading()),
                "options that say how a file is read, such as delimiter, do not apply to these rows");
    }

    private static void refuse(boolean found, String reason) {
        if (found) {
            throw new LoadException(reason + "; leave it out, or load on one machine");
        }
    }

    /** Without the URL and the environment, which may hold a password. */
    @Override
    public String toString() {
        return "a load of " + spec.table();
    }
}

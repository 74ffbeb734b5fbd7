package dev.tableload.internal.engine;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tableload.internal.database.Database;
import dev.tableload.internal.database.TableFinder;
import dev.tableload.internal.ddl.CreateSchema;
import dev.tableload.internal.dialect.Ddl;
import dev.tableload.internal.dialect.Dialect;
import dev.tableload.internal.jdbc.Session;
import dev.tableload.internal.table.Column;
import dev.tableload.internal.table.TableName;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The tables that an attempt creates. */
final class NewTables {
    private final Database database;
    private final Dialect dialect;
    private final boolean rollsBack;

    /** The latest first, so that children are dropped before their parents. */
    private final List<LoadAccount> created = new ArrayList<>();

    NewTables(Database database) {
        this.database = database;
        this.dialect = database.dialect();
        this.rollsBack = dialect.ddl().has(Ddl.Feature.ROLLS_BACK);
    }

    boolean contains(LoadAccount load) {
        return created.contains(load);
    }

    /** Creates them now if that would commit the transaction. */
    void beforeTransaction(List<LoadAccount> loads) {
        if (!rollsBack && loads.stream().anyMatch(load -> load.plan().toCreate() != null)) {
            try (Session session = database.open()) {
                create(session, loads);
            }
        }
    }

    void inTransaction(Session session, List<LoadAccount> loads) {
        if (rollsBack) {
            create(session, loads);
        }
    }

    private void create(Session session, List<LoadAccount> loads) {
        List<LoadAccount> wanting =
                loads.stream().filter(load -> load.plan().toCreate() != null).toList();
        TableFinder tables = new TableFinder(session, dialect);
        Map<String, LoadAccount> missing = new LinkedHashMap<>();
        // Another run may have made one since the plan.
        wanting.stream()
                .filter(load -> tables.find(load.table().name().exact()).isEmpty())
                .forEach(load ->
                        missing.putIfAbsent(dialect.syntax().name(load.table().name()), load));
        for (CreateSchema.Step step : CreateSchema.steps(
                dialect,
                missing.entrySet().stream()
                        .map(load -> new CreateSchema.NewTable(
                                load.getKey(),
                                requireNonNull(load.getValue().plan().toCreate())))
                        .toList())) {
            LoadAccount load = step.table() == null
                    ? wanting.get(0)
                    : requireNonNull(missing.get(step.table().sql()));
            for (String statement : step.script().statements()) {
                session.execute(statement);
                if (step.table() != null && !contains(load)) {
                    created.add(0, load);
                }
            }
            step.script().notes().forEach(load.remarks()::warn);
        }
        for (LoadAccount load : wanting) {
            List<Column> columns = load.table().columns();
            if (contains(load)) {
                load.remarks()
                        .note("created the table " + load.table().label()
                                + columns.stream()
                                        .limit(12)
                                        .map(column -> column.name() + " " + column.type())
                                        .collect(joining(", ", " (", columns.size() > 12 ? ", …)" : ")")));
            }
            load.replan(dialect.catalog().describe(session, load.table().name()), tables);
        }
    }

    /** Where DDL commits, the rollback has not done this. */
    void drop() {
        for (LoadAccount load : rollsBack ? List.<LoadAccount>of() : created) {
            TableName name = load.table().name();
            // Another run may have filled it meanwhile.
            if (load.committed().committed() == 0) {
                database.with(session -> !new TableFinder(session, dialect).hasRows(name)
                        && session.attempt(() ->
                                session.execute("DROP TABLE " + dialect.syntax().name(name))));
            }
        }
    }
}

package dev.tableload.internal.engine;

import static java.util.stream.Collectors.joining;

import dev.tableload.internal.db.Catalog;
import dev.tableload.internal.db.Database;
import dev.tableload.internal.db.Ddl;
import dev.tableload.internal.db.Dialect;
import dev.tableload.internal.db.Session;
import dev.tableload.internal.db.Sql;
import dev.tableload.internal.db.TableName;
import dev.tableload.schema.EntityDef;
import java.util.ArrayList;
import java.util.List;

/** The tables that an attempt creates. */
final class NewTables {
    private final Database database;
    private final Dialect dialect;
    /** The latest first, so that children are dropped before their parents. */
    private final List<TableLoad> created = new ArrayList<>();

    NewTables(Database database) {
        this.database = database;
        this.dialect = database.dialect();
    }

    boolean contains(TableLoad load) {
        return created.contains(load);
    }

    boolean create(Session session, List<TableLoad> loads) {
        for (TableLoad load : loads) {
            EntityDef entity = load.subject.toCreate();
            TableName name = load.table.name();
            if (entity != null) {
                // An earlier load of the job, or another run, may have made it since the plan.
                if (new Catalog(session, dialect).find(name.exact()).isEmpty()) {
                    Sql.execute(session, Ddl.createTable(dialect, name.sql(dialect), entity));
                    created.add(0, load);
                    load.notes.add("created the table " + load.table.label()
                            + load.table.columns().stream()
                                    .limit(12)
                                    .map(column -> column.name() + " " + column.type())
                                    .collect(joining(", ", " (", entity.fields().size() > 12 ? ", …)" : ")")));
                }
                load.plan(session, dialect.describe(session, name));
            }
        }
        return true;
    }

    /** Where DDL commits, the rollback has not done this. */
    void drop() {
        for (TableLoad load : dialect.ddlCommits() ? created : List.<TableLoad>of()) {
            String name = load.table.name().sql(dialect);
            // Another run may have filled it meanwhile.
            if (load.committed.committed() == 0
                    && !database.with(session -> Sql.exists(session, "SELECT 1 FROM " + name))) {
                database.with(session -> Sql.execute(session, "DROP TABLE " + name));
            }
        }
    }
}

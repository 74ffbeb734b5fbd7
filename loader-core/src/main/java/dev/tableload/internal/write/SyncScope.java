package dev.tableload.internal.write;

import static java.util.stream.Collectors.joining;

import dev.tableload.internal.dialect.SqlSyntax;
import dev.tableload.internal.plan.FeedPlan;
import dev.tableload.internal.table.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which of a table's stored rows a sync concerns, as conditions in SQL. */
public record SyncScope(FeedPlan feed, SqlSyntax syntax) {
    private static final String ALWAYS = "1 = 1";

    public String within() {
        return feed.within().isEmpty()
                ? ALWAYS
                : feed.within().entrySet().stream()
                        .map(scope -> has(scope.getKey(), scope.getValue()))
                        .collect(joining(" AND "));
    }

    private String has(Column column, @Nullable Object value) {
        return column.sql() + (value == null ? " IS NULL" : " = " + syntax.constant(value));
    }

    /** A row is retired if it has the marks that are always the same. If all of them vary, any value but the default counts. */
    public String retired() {
        List<FeedPlan.Retirement> fixed =
                feed.retire().stream().filter(mark -> !mark.varies()).toList();
        return feed.retire().isEmpty()
                ? "1 = 0"
                : !fixed.isEmpty()
                        ? fixed.stream()
                                .map(mark -> has(mark.column(), mark.value().apply(0)))
                                .collect(joining(" AND "))
                        : feed.retire().stream()
                                .map(FeedPlan.Retirement::column)
                                .map(column -> column.sql()
                                        + (column.is(Column.Trait.CONSTANT_DEFAULT)
                                                ? " <> " + column.defaultSql()
                                                : " IS NOT NULL"))
                                .collect(joining(" AND "));
    }

    /** The rows that are within the scope, and not retired. */
    public String current() {
        return within() + (feed.retire().isEmpty() ? "" : " AND CASE WHEN " + retired() + " THEN 0 ELSE 1 END = 1");
    }
}

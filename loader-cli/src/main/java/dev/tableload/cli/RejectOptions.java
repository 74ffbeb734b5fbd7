package dev.tableload.cli;

import static java.util.stream.Collectors.joining;

import dev.tableload.report.RejectQuery;
import dev.tableload.row.Code;
import dev.tableload.row.LoadException;
import dev.tableload.row.Reject;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Which rejects a command concerns. */
final class RejectOptions {
    @Parameters(paramLabel = "ID", arity = "0..*", description = "Rejects by id.")
    List<Long> ids = new ArrayList<>();

    @Option(names = "--table", paramLabel = "NAME", description = "Only this table's.")
    @Nullable
    String table;

    @Option(names = "--load", paramLabel = "ID", description = "Only this load's.")
    @Nullable
    Long load;

    @Option(names = "--kind", paramLabel = "KIND", description = "rejected or filtered.")
    Reject.@Nullable Kind kind;

    @Option(names = "--code", paramLabel = "CODE", description = "A problem's code, such as invalid or duplicate.")
    @Nullable
    Code code;

    @Option(names = "--column", paramLabel = "NAME", description = "A problem's column.")
    @Nullable
    String column;

    @Option(names = "--value", paramLabel = "TEXT", description = "A problem's bad value.")
    @Nullable
    String value;

    @Option(names = "--all", description = "Every table's, where a command would otherwise ask which.")
    boolean all;

    RejectQuery query() {
        RejectQuery query = RejectQuery.all()
                .withIds(ids.isEmpty() ? null : ids)
                .withTable(table)
                .withLoad(load)
                .withCode(code)
                .withColumn(column)
                .withValue(value);
        return kind == null ? query : query.withKind(kind);
    }

    /** What {@code --status} takes. */
    enum Shown {
        OPEN,
        REPLAYED,
        DISMISSED,
        ALL
    }

    /** By default the open ones; ids are found whatever their status. */
    RejectQuery query(@Nullable Shown status) {
        Shown shown = status != null ? status : ids.isEmpty() ? Shown.OPEN : Shown.ALL;
        return shown == Shown.ALL ? query() : query().withStatus(Reject.Status.valueOf(shown.name()));
    }

    /** Options for a follow-up command that take in these rejects. */
    String scope() {
        return !ids.isEmpty()
                ? ids.stream().map(String::valueOf).collect(joining(" "))
                : load != null
                        ? "--load " + load
                        : table != null ? "--table " + table : all ? "--all" : "--table TABLE";
    }

    /** For a command that changes rejects, which must not take them all by accident. */
    RejectQuery narrowed() {
        if (!all && query().equals(RejectQuery.all())) {
            throw new IllegalArgumentException("say which rejects: ids, --table, --load or another filter, or --all");
        }
        return query();
    }

    /** Takes the number of open rejects that match, and refuses ids that name none. */
    long matched(long count) {
        if (count == 0 && !ids.isEmpty()) {
            throw new LoadException("no open reject matches; \"tableload rejects list --status all\" shows them");
        }
        return count;
    }
}

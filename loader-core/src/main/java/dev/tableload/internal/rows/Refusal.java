package dev.tableload.internal.rows;

import static java.util.Objects.requireNonNullElse;

import dev.tableload.internal.batch.Batch;
import dev.tableload.internal.batch.Vector;
import dev.tableload.internal.step.MissingValues;
import dev.tableload.internal.table.Check;
import dev.tableload.internal.table.Constraint;
import dev.tableload.internal.table.ForeignKey;
import dev.tableload.internal.table.Key;
import dev.tableload.internal.table.Target;
import dev.tableload.internal.text.Names;
import dev.tableload.row.Code;
import dev.tableload.row.Problem;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A database's refusal of one row, through the row's own fault.
 *
 * @param message the database's own words
 */
public record Refusal(
        Code code,
        @Nullable Constraint constraint,
        @Nullable String column,
        String message) {
    /** Some databases make up names that would only puzzle. */
    private static final Pattern MADE_UP = Pattern.compile("PRIMARY|constraint_\\w{1,4}");

    public static Refusal by(Constraint constraint) {
        return new Refusal(constraint.code(), constraint, null, constraint.name());
    }

    /** In plain words, with the constraint, its columns and the row's values. */
    public Problem problem(Target target, Batch batch, int row) {
        List<String> names = constraint != null ? constraint.columns() : column != null ? List.of(column) : List.of();
        List<Integer> places = target.places(names);
        List<String> values = places == null
                ? List.of()
                : Arrays.stream(target.vectors(batch, places))
                        .map(vector -> vector.state(row) == Vector.DEFAULT
                                ? "DEFAULT"
                                : requireNonNullElse(vector.text(row), "NULL"))
                        .toList();
        String columns = names.isEmpty() ? null : String.join(", ", names);
        String value = values.isEmpty() ? null : String.join(", ", values);
        if (constraint == null) {
            return code == Code.MISSING && column != null
                    ? MissingValues.missing(column)
                    : new Problem(
                            code,
                            columns,
                            value,
                            message.replaceAll("\"[^\"]*\"$|\\d+|(?<=\\)=)\\(.*\\)", "…"),
                            message);
        }
        String reason;
        String detail = null;
        if (constraint instanceof ForeignKey key) {
            reason = "has no parent in " + Names.shown(key.parent().name());
            detail = key.name() + " needs a row with that " + String.join(", ", key.parentColumns());
        } else if (constraint instanceof Check check) {
            reason = (check.exclusion() ? "conflicts with another row under " : "fails the check ") + check.name();
            detail = check.exclusion() ? null : check.definition();
        } else if (constraint instanceof Key key && key.kind() == Key.Kind.PRIMARY) {
            reason = "is a duplicate in the primary key";
            detail = MADE_UP.matcher(key.name()).matches() ? null : key.name();
        } else {
            reason = "is a duplicate in " + constraint.name();
        }
        return columns == null || value == null
                ? new Problem(code, columns, null, reason, "the row " + reason + (detail == null ? "" : ": " + detail))
                : Problem.ofValue(code, columns, value, reason, detail);
    }
}

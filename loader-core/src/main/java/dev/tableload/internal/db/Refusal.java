package dev.tableload.internal.db;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tableload.internal.convert.Batch;
import dev.tableload.internal.convert.Vector;
import dev.tableload.internal.step.Completion;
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
    /** H2 and MariaDB make up names that would only puzzle. */
    private static final Pattern MADE_UP = Pattern.compile("PRIMARY|constraint_\\w{1,4}");

    public static Refusal by(Constraint constraint) {
        return new Refusal(
                constraint.isUnique() ? Code.DUPLICATE : constraint.parent() != null ? Code.FOREIGN_KEY : Code.CHECK,
                constraint,
                null,
                constraint.name());
    }

    /** The code for a standard SQLSTATE, or null if that is not a row's fault. */
    public static @Nullable Code codeOf(@Nullable String state) {
        return switch (requireNonNullElse(state, "")) {
            case "23505" -> Code.DUPLICATE;
            case "23503", "23506" -> Code.FOREIGN_KEY;
            case "23513", "23514", "44000" -> Code.CHECK;
            case "23502" -> Code.MISSING;
            case "22001" -> Code.TOO_LONG;
            case "22003", "22008" -> Code.OUT_OF_RANGE;
            // A sequence has run out.
            case "2200H", "" -> null;
            default ->
                String.valueOf(state).startsWith("22")
                        ? Code.INVALID
                        : String.valueOf(state).startsWith("23") ? Code.DATABASE : null;
        };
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
                    ? Completion.missing(column)
                    : new Problem(
                            code,
                            columns,
                            value,
                            message.replaceAll("\"[^\"]*\"$|\\d+|(?<=\\)=)\\(.*\\)", "…"),
                            message);
        }
        TableName parent = constraint.parent();
        String reason = switch (constraint.kind()) {
            case PRIMARY_KEY -> "is a duplicate in the primary key";
            case UNIQUE -> "is a duplicate in " + constraint.name();
            case EXCLUSION -> "conflicts with another row under " + constraint.name();
            case CHECK -> "fails the check " + constraint.name();
            case FOREIGN_KEY ->
                "has no parent in " + Catalog.shown(requireNonNull(parent).name());
        };
        String detail = parent != null
                ? constraint.name() + " needs a row with that " + String.join(", ", constraint.parentColumns())
                : constraint.kind() == Constraint.Kind.CHECK
                        ? constraint.definition()
                        : constraint.kind() == Constraint.Kind.PRIMARY_KEY
                                        && !MADE_UP.matcher(constraint.name()).matches()
                                ? constraint.name()
                                : null;
        return columns == null || value == null
                ? new Problem(code, columns, null, reason, "the row " + reason + (detail == null ? "" : ": " + detail))
                : Problem.ofValue(code, columns, value, reason, detail);
    }
}

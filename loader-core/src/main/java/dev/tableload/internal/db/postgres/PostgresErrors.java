package dev.tableload.internal.db.postgres;

import static java.util.Objects.requireNonNullElse;

import dev.tableload.internal.db.Constraint;
import dev.tableload.internal.db.Refusal;
import dev.tableload.internal.db.Table;
import dev.tableload.row.Code;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** Reads the server's errors by their fields, because their text is translated. */
final class PostgresErrors {
    /** The context of an error in reading a value: COPY's line and column, or a statement's parameter. */
    private static final Pattern READING_VALUE =
            Pattern.compile("COPY [^\n]*, \\S+ \\d+, (?s:.*)|[^\n(]*\\$\\d+[^\n]*");

    private PostgresErrors() {}

    private static @Nullable ServerErrorMessage fields(SQLException error) {
        SQLException own = error instanceof BatchUpdateException && error.getNextException() != null
                ? error.getNextException()
                : error;
        return own instanceof PSQLException server ? server.getServerErrorMessage() : null;
    }

    static String message(SQLException error) {
        ServerErrorMessage fields = fields(error);
        return fields == null || fields.getMessage() == null
                ? String.valueOf(error.getMessage()).lines().findFirst().orElse("")
                : fields.getMessage();
    }

    static @Nullable Refusal refusal(SQLException error, Table table) {
        ServerErrorMessage fields = fields(error);
        Code code = fields == null ? null : code(fields);
        if (fields == null || code == null) {
            return null;
        }
        // A partition's index has a name of its own, but the detail lists the same columns.
        String detail = requireNonNullElse(fields.getDetail(), "");
        Constraint constraint = table.constraints().stream()
                .filter(c -> c.name().equals(fields.getConstraint()))
                .findFirst()
                .or(() -> table.constraints().stream()
                        .filter(c -> code == Code.DUPLICATE
                                && c.isUnique()
                                && !table.is(Table.Trait.REWRITES_ROWS)
                                && detail.replace("\"", "").contains("(" + String.join(", ", c.columns()) + ")=("))
                        .findFirst())
                .orElse(null);
        String where = String.valueOf(fields.getWhere());
        String column = fields.getColumn() != null
                ? fields.getColumn()
                : table.columnNames().stream()
                        .filter(name -> where.contains(", column " + name + ":") || where.endsWith(", column " + name))
                        .findFirst()
                        .orElse(null);
        return new Refusal(
                code,
                constraint,
                column,
                message(error) + (detail.isEmpty() || detail.startsWith("Failing row") ? "" : ": " + detail));
    }

    private static @Nullable Code code(ServerErrorMessage fields) {
        String state = String.valueOf(fields.getSQLState());
        String routine = String.valueOf(fields.getRoutine());
        // Many types, such as tsvector, report a bad value as if the statement or the server were at fault.
        if (state.matches("42(?!501)...|3F000|XX000")
                && READING_VALUE.matcher(String.valueOf(fields.getWhere())).matches()) {
            return Code.INVALID;
        }
        // A row-level security policy refuses a row with the same state as a missing privilege.
        if (routine.equals("ExecWithCheckOptions")) {
            return Code.CHECK;
        }
        return switch (state) {
            // A stream that the server cannot read is our fault, not a row's.
            case "22P03", "22P04" -> null;
            case "54000", "P0001", "P0002", "P0003", "P0004" -> Code.DATABASE;
            default -> {
                Code standard = Refusal.codeOf(state);
                yield standard == null
                                && routine.equals("exec_stmt_raise")
                                && !state.matches("(08|25|40|42|53|55|57|58|XX)...")
                        ? Code.DATABASE
                        : standard;
            }
        };
    }
}

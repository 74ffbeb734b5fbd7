package dev.tableload.internal.migrate;

import dev.tableload.internal.dialect.Dialect;
import dev.tableload.internal.table.Check;
import dev.tableload.internal.table.Table;
import dev.tableload.schema.FieldType;
import dev.tableload.schema.ForeignKeyDef;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Judges whether a part of a new table can be carried to the target. One that cannot becomes a note. */
record Portability(Pairing pairing, Dialect target, boolean sameKind, Pattern missingRoutines, List<String> notes) {
    void leftOut(String what, String why) {
        notes.add(pairing.source().name() + ": not carried: " + what + ", because " + why);
    }

    /** Whether all that a part is made of will be there. */
    boolean keeps(String what, List<String> columns, @Nullable String sql) {
        if (!pairing.carries(columns)) {
            leftOut(what, "one of its columns is ignored");
        } else if (sql != null && missingRoutines.matcher(sql).find()) {
            leftOut(what, "it calls a routine or a sequence that is not carried");
        } else {
            return true;
        }
        return false;
    }

    /** Databases differ in how they compare a boolean with a number, and text or a date with a literal. So may a stated type. */
    boolean meansTheSame(List<String> columns, String what, String sql) {
        boolean hasLiteral = sql.contains("'");
        boolean hasOddLiteral = sql.replaceAll("'(\\d{4}-\\d\\d-\\d\\d|\\d\\d:\\d\\d)[^']*'", "")
                .contains("'");
        boolean differs = columns.stream().map(pairing.source()::column).anyMatch(column -> {
            FieldType kind = column.type().kind();
            return pairing.statedType(column.name())
                            .filter(type -> type.kind() != kind)
                            .isPresent()
                    || (!sameKind
                            && (List.of(FieldType.BOOLEAN, FieldType.OTHER, FieldType.ARRAY, FieldType.JSON)
                                            .contains(kind)
                                    || (hasLiteral && column.ignoresCase())
                                    || (hasOddLiteral && (kind.hasDate() || kind.hasTime()))));
        });
        if (differs) {
            leftOut(what, "a column of it is compared in another way here");
        }
        return !differs;
    }

    boolean isAllowed(Check check) {
        Table table = pairing.source().table();
        Set<ForeignKeyDef.Action> changing =
                EnumSet.of(ForeignKeyDef.Action.SET_NULL, ForeignKeyDef.Action.SET_DEFAULT);
        boolean allowed = sameKind
                || target.ddl().checksAnyColumn()
                || check.columns().stream()
                        .noneMatch(column -> table.column(column).sequence() != null
                                || table.foreignKeys().stream()
                                        .anyMatch(key -> key.columns().contains(column)
                                                && (changing.contains(key.onDelete())
                                                        || changing.contains(key.onUpdate())
                                                        || key.onUpdate() == ForeignKeyDef.Action.CASCADE)));
        if (!allowed) {
            leftOut(
                    "the check " + check.name(),
                    target.name() + " checks no column that is numbered, or changed by a foreign key");
        }
        return allowed;
    }

    /** Text without a limit gets 255 characters in a key. */
    boolean isShortEnough(List<String> columns, String what) {
        boolean fits = sameKind
                || columns.stream()
                                .map(column -> pairing.statedType(column)
                                        .orElse(pairing.source().column(column).type()))
                                .filter(type -> type.kind().isText())
                                .mapToLong(type -> type.bounded() && type.size() <= 4000 ? type.size() : 255)
                                .sum()
                        <= target.ddl().longestKey();
        if (!fits) {
            leftOut(
                    what,
                    "it is longer than the " + target.ddl().longestKey() + " characters that " + target.name()
                            + " allows; state shorter \"types\" in a job file to keep it");
        }
        return fits;
    }
}

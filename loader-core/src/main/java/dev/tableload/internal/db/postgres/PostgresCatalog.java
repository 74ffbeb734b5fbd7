package dev.tableload.internal.db.postgres;

import dev.tableload.internal.db.Catalog;
import dev.tableload.internal.db.Column;
import dev.tableload.internal.db.Constraint;
import dev.tableload.internal.db.Dialect;
import dev.tableload.internal.db.Session;
import dev.tableload.internal.db.Sql;
import dev.tableload.internal.db.Table;
import dev.tableload.internal.db.TableName;
import dev.tableload.schema.DataType;
import dev.tableload.schema.FieldDef;
import dev.tableload.schema.FieldType;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Describes a table from {@code pg_catalog}; JDBC's own metadata misreports enums and domains. */
record PostgresCatalog(Session session, Dialect dialect) {
    /** The numbers of the columns that a stored expression reads. */
    static final String READS =
            "ARRAY(SELECT DISTINCT m[1]::int2 FROM regexp_matches(%s, ':varattno (-?\\d+)', 'g') m)";

    /** The functions that a stored expression calls. */
    static final String CALLS =
            "SELECT FROM regexp_matches(%s, ':(?:op)?funcid (\\d+)', 'g') m JOIN pg_proc f ON f.oid = m[1]::oid";

    /** Unwraps each column's type through its domains and one array, down to the type that has the wire format. */
    private static final String COLUMNS = """
    WITH RECURSIVE step AS (
      SELECT attnum, 0 AS depth, atttypid AS type, atttypmod AS modifier, NULL::oid AS array_type, NULL::oid AS element,
             false AS required, NULL::text COLLATE "C" AS domain_default
      FROM pg_attribute WHERE attrelid = ?::regclass AND attnum > 0 AND NOT attisdropped
      UNION ALL
      SELECT s.attnum, s.depth + 1, CASE t.typtype WHEN 'd' THEN t.typbasetype ELSE t.typelem END,
             CASE WHEN t.typtype = 'd' AND s.modifier < 0 THEN t.typtypmod ELSE s.modifier END,
             CASE t.typtype WHEN 'd' THEN s.array_type ELSE t.oid END, CASE t.typtype WHEN 'd' THEN s.element ELSE t.typelem END,
             s.required OR (t.typnotnull AND s.element IS NULL),
             coalesce(s.domain_default, CASE WHEN s.element IS NULL THEN pg_get_expr(t.typdefaultbin, 0) END)
      FROM step s JOIN pg_type t ON t.oid = s.type
      WHERE t.typtype = 'd' OR (s.element IS NULL AND t.typinput = 'array_in'::regproc))
    SELECT DISTINCT ON (a.attnum) a.attname, format_type(a.atttypid, a.atttypmod) AS declared, a.atttypid >= 16384 AS named,
           format_type(coalesce(s.array_type, s.type), CASE WHEN s.element <> s.type THEN -1 ELSE s.modifier END) AS base, s.modifier, s.element, a.atttypid, a.atttypmod,
              CASE WHEN t.typtype = 'e' THEN 'enum' WHEN t.typname = 'citext' THEN 'text' WHEN t.typnamespace = 'pg_catalog'::regnamespace THEN t.typname::text ELSE '' END AS type,
           CASE WHEN t.typtype = 'e' THEN ARRAY(SELECT enumlabel::text FROM pg_enum WHERE enumtypid = t.oid ORDER BY enumsortorder) END AS labels,
           a.attnotnull OR s.required AS required, a.attidentity, a.attgenerated <> '' AS generated,
           coalesce(pg_get_expr(d.adbin, d.adrelid), s.domain_default) AS expression, q.sequence::regclass::text AS sequence,
           coalesce((SELECT collisdeterministic FROM pg_collation WHERE oid = a.attcollation), true) AND t.typname <> 'citext' AS deterministic,
           has_column_privilege(a.attrelid, a.attnum, 'INSERT') AS may_insert,
           CASE WHEN q.sequence IS NOT NULL THEN has_sequence_privilege(q.sequence, 'USAGE, UPDATE') ELSE d.oid IS NOT NULL END
             AND CASE WHEN d.oid IS NULL THEN true ELSE NOT EXISTS (%s WHERE f.prolang NOT IN (12, 13)) END AS callable
    FROM step s JOIN pg_type t ON t.oid = s.type JOIN pg_attribute a ON a.attrelid = ?::regclass AND a.attnum = s.attnum
    LEFT JOIN pg_attrdef d ON d.adrelid = a.attrelid AND d.adnum = a.attnum,
    LATERAL (SELECT CASE WHEN a.attidentity <> '' THEN pg_get_serial_sequence(a.attrelid::regclass::text, a.attname)::regclass::oid
                         ELSE replace(substring(pg_get_expr(d.adbin, d.adrelid) FROM '^nextval\\(''(.*)''::regclass\\)$'), '''''', '''')::regclass::oid END) q(sequence)
    ORDER BY a.attnum, s.depth DESC""".formatted(CALLS.formatted("d.adbin::text"));

    private static final String NAMES =
            "ARRAY(SELECT attname::text FROM unnest(%s) WITH ORDINALITY u(number, place) JOIN pg_attribute ON attrelid = %s AND attnum = number ORDER BY place)";

    private static final String CONSTRAINTS = """
    SELECT c.conname::text, c.contype::text, %s, true, n.nspname::text, p.relname::text, %s, c.condeferrable, pg_get_constraintdef(c.oid), coalesce(nullif(c.conindid, 0), c.oid),
              c.contype = 'u' AND (SELECT indnullsnotdistinct FROM pg_index WHERE indexrelid = c.conindid)
    FROM pg_constraint c
    -- A key between a partition and its own root is one to itself: the parent may be in the same file.
    LEFT JOIN pg_class p ON p.oid = CASE WHEN pg_partition_root(c.confrelid) = pg_partition_root(c.conrelid) THEN c.conrelid ELSE c.confrelid END
    LEFT JOIN pg_namespace n ON n.oid = p.relnamespace
    WHERE c.conrelid = ?::regclass AND c.contype IN ('c', 'p', 'u', 'x', 'f')
      AND NOT EXISTS (SELECT FROM pg_constraint o WHERE o.oid = c.conparentid AND o.conrelid = c.conrelid)
    UNION ALL
    SELECT x.relname::text, 'u', %s, i.indexprs IS NULL AND i.indpred IS NULL, NULL, NULL, '{}', false, NULL, x.oid,
              i.indnullsnotdistinct
    FROM pg_index i JOIN pg_class x ON x.oid = i.indexrelid
    WHERE i.indrelid = ?::regclass AND i.indisunique AND i.indisready
      AND NOT EXISTS (SELECT FROM pg_constraint WHERE conindid = x.oid AND conrelid = i.indrelid AND contype <> 'f')
    ORDER BY 10""".formatted(
            NAMES.formatted("c.conkey", "c.conrelid"),
            NAMES.formatted("c.confkey", "c.confrelid"),
            NAMES.formatted(
                    "(i.indkey::int2[])[0:i.indnkeyatts - 1] || " + READS.formatted("i.indexprs::text"), "i.indrelid"));

    private static final String TRAITS = """
    SELECT c.relkind = 'f' AS foreign_table, c.relkind = 'v' OR c.relhasrules AS redirects, row_security_active(c.oid) AS secured,
           t.triggers, t.after_rows, t.deferred,
           has_table_privilege(c.oid, 'SELECT') AS may_select, has_any_column_privilege(c.oid, 'UPDATE') AS may_update,
           has_table_privilege(c.oid, 'DELETE') AS may_delete,
           (SELECT count(*) > 1 FROM pg_index WHERE indrelid = c.oid) OR EXISTS (SELECT FROM pg_constraint WHERE conrelid = c.oid AND contype = 'f') AS upkeep
    FROM pg_class c,
    LATERAL (SELECT count(*) > 0, bool_or(tgtype & 7 = 5), bool_or(tginitdeferred) FROM pg_trigger WHERE NOT tgisinternal AND tgenabled <> 'D' AND tgtype & 20 <> 0
             AND (tgrelid = c.oid OR tgrelid IN (SELECT relid FROM pg_partition_tree(c.oid)))) t(triggers, after_rows, deferred)
    WHERE c.oid = ?::regclass""";

    Table describe(TableName name) {
        String sql = name.sql(dialect);
        Set<Table.Trait> traits =
                Sql.list(session, TRAITS, PostgresCatalog::traits, sql).get(0);
        return new Table(
                name,
                Catalog.label(dialect, name),
                Sql.list(session, COLUMNS, this::column, sql, sql),
                Sql.list(session, CONSTRAINTS, PostgresCatalog::constraint, sql, sql),
                traits);
    }

    private static Set<Table.Trait> traits(ResultSet row) throws SQLException {
        Map<Table.Trait, Boolean> traits = new EnumMap<>(Table.Trait.class);
        traits.put(
                Table.Trait.REWRITES_ROWS,
                row.getBoolean("redirects") || row.getBoolean("triggers") || row.getBoolean("foreign_table"));
        // COPY would skip a rule, is refused under row-level security, and shows an AFTER trigger the later rows too.
        traits.put(
                Table.Trait.NO_COPY,
                row.getBoolean("after_rows") || row.getBoolean("redirects") || row.getBoolean("secured"));
        traits.put(Table.Trait.HIDES_ROWS, row.getBoolean("secured") || !row.getBoolean("may_select"));
        traits.put(Table.Trait.NO_SELECT_PRIVILEGE, !row.getBoolean("may_select"));
        traits.put(Table.Trait.DEFERRED_TRIGGERS, row.getBoolean("deferred"));
        traits.put(Table.Trait.HAS_UPKEEP, row.getBoolean("upkeep"));
        traits.put(Table.Trait.NO_UPDATE_PRIVILEGE, !row.getBoolean("may_update"));
        traits.put(Table.Trait.NO_DELETE_PRIVILEGE, !row.getBoolean("may_delete"));
        traits.values().removeIf(holds -> !holds);
        return traits.keySet();
    }

    private Column column(ResultSet row) throws SQLException {
        String name = row.getString("attname");
        DataType scalar = type(row.getString("type"), row.getInt("modifier"), strings(row, row.findColumn("labels")));
        int element = (int) row.getLong("element");
        DataType type = element == 0 || scalar.kind() == FieldType.OTHER ? scalar : DataType.arrayOf(scalar);
        boolean bytewise = switch (type.kind()) {
            case BOOLEAN, SHORT, INT, LONG, DATE, TIME, DATETIME, INSTANT, UUID, BYTES, ENUM, STRING ->
                row.getBoolean("deterministic");
            default -> false;
        };
        Map<Column.Trait, Boolean> traits = new EnumMap<>(Map.of(
                Column.Trait.BYTEWISE,
                bytewise,
                Column.Trait.BINARY_JSON,
                row.getString("type").equals("jsonb"),
                Column.Trait.CALLABLE_DEFAULT,
                row.getBoolean("callable"),
                Column.Trait.NO_INSERT_PRIVILEGE,
                !row.getBoolean("may_insert"),
                Column.Trait.NAMED_TYPE,
                row.getBoolean("named")));
        traits.values().removeIf(holds -> !holds);
        String identity = row.getString("attidentity");
        boolean generated = row.getBoolean("generated");
        String expression = row.getString("expression");
        return new Column(
                name,
                dialect.quote(name),
                type,
                new ServerTypes(session)
                        .form(type, row.getLong("atttypid"), row.getInt("atttypmod"), row.getString("declared")),
                row.getString("declared"),
                row.getString("base"),
                row.getBoolean("required"),
                generated || (expression != null && expression.startsWith("NULL::")) ? null : expression,
                identity.equals("a")
                        ? FieldDef.Identity.ALWAYS
                        : identity.equals("d") ? FieldDef.Identity.BY_DEFAULT : FieldDef.Identity.NONE,
                generated ? expression : null,
                row.getString("sequence"),
                element,
                traits.keySet());
    }

    static DataType type(String name, int modifier, List<String> labels) {
        int length = modifier < 0 ? DataType.UNBOUNDED : modifier - 4;
        return switch (name) {
            case "bool" -> DataType.of(FieldType.BOOLEAN);
            case "int2" -> DataType.of(FieldType.SHORT);
            case "int4" -> DataType.of(FieldType.INT);
            case "int8" -> DataType.of(FieldType.LONG);
            case "float4" -> DataType.of(FieldType.FLOAT);
            case "float8" -> DataType.of(FieldType.DOUBLE);
            // The scale is the low eleven bits, with a sign.
            case "numeric" ->
                modifier < 0
                        ? DataType.of(FieldType.BIG_DECIMAL)
                        : DataType.decimal(length >> 16, ((length & 0x7FF) ^ 1024) - 1024);
            case "text", "varchar" -> DataType.of(FieldType.STRING, length);
            case "bpchar" -> DataType.of(FieldType.CHAR, length);
            case "date" -> DataType.of(FieldType.DATE);
            case "time" -> DataType.of(FieldType.TIME, modifier);
            case "timestamp" -> DataType.of(FieldType.DATETIME, modifier);
            case "timestamptz" -> DataType.of(FieldType.INSTANT, modifier);
            case "uuid" -> DataType.of(FieldType.UUID);
            case "bytea" -> DataType.of(FieldType.BYTES);
            case "json", "jsonb" -> DataType.of(FieldType.JSON);
            case "enum" -> DataType.enumOf(labels);
            default -> DataType.of(FieldType.OTHER);
        };
    }

    private static Constraint constraint(ResultSet row) throws SQLException {
        Constraint.Kind kind = switch (row.getString(2)) {
            case "c" -> Constraint.Kind.CHECK;
            case "p" -> Constraint.Kind.PRIMARY_KEY;
            case "u" -> Constraint.Kind.UNIQUE;
            case "x" -> Constraint.Kind.EXCLUSION;
            default -> Constraint.Kind.FOREIGN_KEY;
        };
        return new Constraint(
                row.getString(1),
                kind,
                strings(row, 3).stream().distinct().toList(),
                row.getBoolean(4),
                row.getString(6) == null ? null : new TableName(row.getString(5), row.getString(6)),
                strings(row, 7),
                row.getBoolean(8),
                row.getBoolean(11),
                row.getString(9),
                null);
    }

    static List<String> strings(ResultSet row, int column) throws SQLException {
        Array array = row.getArray(column);
        return array == null ? List.of() : List.of((String[]) array.getArray());
    }

    static String names(String numbers, String table) {
        return NAMES.formatted(numbers, table);
    }
}

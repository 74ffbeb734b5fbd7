package dev.tableload.schema;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The rules for one table's rows. Build one with {@link #named}.
 *
 * @param checks expressions that every row must pass, by name
 * @param allowExtraFields whether a file may have fields that match no column
 * @param sqlConstraints table constraints in the database's own SQL, which only {@code CREATE TABLE} uses
 * @param sqlName the table's exact name, where that is not {@code name} in snake case
 * @param sqlDialect the database whose SQL the entity has; for another, it is translated or left out. If null, it is run as written
 */
public record EntityDef(
        String name,
        List<FieldDef> fields,
        List<String> key,
        Map<String, String> checks,
        boolean allowExtraFields,
        List<KeyDef> uniqueKeys,
        List<ForeignKeyDef> foreignKeys,
        List<IndexDef> indexes,
        List<String> sqlConstraints,
        @Nullable String sqlName,
        @Nullable String sqlDialect) {
    public EntityDef {
        fields = List.copyOf(fields);
        key = List.copyOf(key);
        checks = Collections.unmodifiableMap(new LinkedHashMap<>(checks));
        uniqueKeys = List.copyOf(uniqueKeys);
        foreignKeys = List.copyOf(foreignKeys);
        indexes = List.copyOf(indexes);
        sqlConstraints = List.copyOf(sqlConstraints);
        Set<String> names = new HashSet<>();
        for (FieldDef field : fields) {
            if (!names.add(field.name())) {
                throw new IllegalArgumentException(
                        "entity \"" + name + "\" has the field \"" + field.name() + "\" twice");
            }
        }
        List<String> named = new ArrayList<>(key);
        uniqueKeys.forEach(unique -> named.addAll(unique.fields()));
        foreignKeys.forEach(foreign -> named.addAll(foreign.fields()));
        indexes.forEach(index -> named.addAll(index.fields()));
        for (String part : named) {
            if (!names.contains(part)) {
                throw new IllegalArgumentException((key.contains(part) ? "the key" : "a key or an index") + " of \""
                        + name + "\" names \"" + part + "\", which is not among its fields");
            }
        }
    }

    public static Builder named(String name) {
        return new Builder(name);
    }

    /** By default an entity has no key and allows no extra fields. */
    public static final class Builder {
        private final String name;
        private final List<FieldDef> fields = new ArrayList<>();
        private final Map<String, String> checks = new LinkedHashMap<>();
        private final List<String> sqlConstraints = new ArrayList<>();
        private final List<KeyDef> uniqueKeys = new ArrayList<>();
        private final List<ForeignKeyDef> foreignKeys = new ArrayList<>();
        private final List<IndexDef> indexes = new ArrayList<>();
        private @Nullable String sqlName;
        private @Nullable String sqlDialect;
        private List<String> key = List.of();
        private boolean allowExtraFields;

        private Builder(String name) {
            this.name = name;
        }

        public Builder field(FieldDef.Builder field) {
            fields.add(field.build());
            return this;
        }

        public Builder key(List<String> fields) {
            this.key = fields;
            return this;
        }

        public Builder check(String name, String expression) {
            checks.put(name, expression);
            return this;
        }

        public Builder allowExtraFields(boolean allow) {
            this.allowExtraFields = allow;
            return this;
        }

        public Builder sqlConstraint(String definition) {
            sqlConstraints.add(definition);
            return this;
        }

        public Builder uniqueKey(KeyDef unique) {
            uniqueKeys.add(unique);
            return this;
        }

        public Builder foreignKey(ForeignKeyDef foreign) {
            foreignKeys.add(foreign);
            return this;
        }

        public Builder index(IndexDef index) {
            indexes.add(index);
            return this;
        }

        public Builder sqlName(@Nullable String exact) {
            this.sqlName = exact;
            return this;
        }

        public Builder sqlDialect(@Nullable String database) {
            this.sqlDialect = database;
            return this;
        }

        public EntityDef build() {
            return new EntityDef(
                    name,
                    fields,
                    key,
                    checks,
                    allowExtraFields,
                    uniqueKeys,
                    foreignKeys,
                    indexes,
                    sqlConstraints,
                    sqlName,
                    sqlDialect);
        }
    }
}

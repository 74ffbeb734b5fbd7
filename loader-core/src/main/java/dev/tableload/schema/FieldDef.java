package dev.tableload.schema;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One field of an entity. Values ({@code minimum}, {@code defaultValue} and so on) are text in the plain spelling of
 * the field's type, so that they stay exact. Build one with {@link #named}.
 *
 * @param type null where the table's own type is enough
 * @param pattern for a number, date or time, how the file spells it; for any other type, a regular expression
 * @param position the field's place in the record, from 1
 * @param header the header to read, where it differs from the name
 * @param sql what only {@code CREATE TABLE} uses
 */
public record FieldDef(
        String name,
        @Nullable DataType type,
        boolean required,
        @Nullable String minimum,
        @Nullable String maximum,
        @Nullable Integer minimumLength,
        @Nullable Integer maximumLength,
        boolean allowBlank,
        @Nullable String pattern,
        List<String> allowed,
        @Nullable Integer position,
        @Nullable String header,
        @Nullable String defaultValue,
        @Nullable String defaultExpression,
        Sql sql) {

    /** Who numbers a column's rows. */
    public enum Identity {
        NONE,
        BY_DEFAULT,
        ALWAYS
    }

    /**
     * Parts of a column's definition in the database's own SQL.
     *
     * @param name the column's exact name, where that is not the field's in snake case
     */
    public record Sql(
            @Nullable String name,
            @Nullable String type,
            @Nullable String defaultValue,
            @Nullable String generated,
            Identity identity) {
        public static final Sql NONE = new Sql(null, null, null, null, Identity.NONE);
    }

    public FieldDef {
        allowed = List.copyOf(allowed);
        require(!name.isBlank(), name, "needs a name");
        require(
                defaultValue == null || defaultExpression == null,
                name,
                "has both a default and a default expression; keep one");
        require(position == null || position > 0, name, "has a position below 1; the first field is 1");
        require(position == null || header == null, name, "has both a position and a header; keep one");
        require(
                minimumLength == null || maximumLength == null || minimumLength <= maximumLength,
                name,
                "has a minimum length above its maximum length");
        if (type != null && type.kind() == FieldType.ENUM && type.labels().isEmpty()) {
            require(!allowed.isEmpty(), name, "is an enum, so it needs its allowed values");
            type = DataType.enumOf(allowed);
        }
    }

    private static void require(boolean holds, String name, String finding) {
        if (!holds) {
            throw new IllegalArgumentException("field \"" + name + "\" " + finding);
        }
    }

    public static Builder named(String name) {
        return new Builder(name);
    }

    public static Builder named(String name, FieldType type) {
        return named(name).type(DataType.of(type));
    }

    /** By default a field is optional, may be blank and has no bounds. */
    public static final class Builder {
        private final String name;
        private @Nullable DataType type;
        private boolean required;
        private @Nullable String minimum;
        private @Nullable String maximum;
        private @Nullable Integer minimumLength;
        private @Nullable Integer maximumLength;
        private boolean allowBlank = true;
        private @Nullable String pattern;
        private List<String> allowed = List.of();
        private @Nullable Integer position;
        private @Nullable String header;
        private @Nullable String defaultValue;
        private @Nullable String defaultExpression;
        private Sql sql = Sql.NONE;

        private Builder(String name) {
            this.name = name;
        }

        public Builder type(DataType type) {
            this.type = type;
            return this;
        }

        public Builder required(boolean required) {
            this.required = required;
            return this;
        }

        public Builder minimum(Object minimum) {
            this.minimum = minimum.toString();
            return this;
        }

        public Builder maximum(Object maximum) {
            this.maximum = maximum.toString();
            return this;
        }

        public Builder minimumLength(int characters) {
            this.minimumLength = characters;
            return this;
        }

        public Builder maximumLength(int characters) {
            this.maximumLength = characters;
            return this;
        }

        public Builder allowBlank(boolean allowBlank) {
            this.allowBlank = allowBlank;
            return this;
        }

        public Builder pattern(String pattern) {
            this.pattern = pattern;
            return this;
        }

        public Builder allowed(List<String> values) {
            this.allowed = values;
            return this;
        }

        public Builder position(int position) {
            this.position = position;
            return this;
        }

        public Builder header(String header) {
            this.header = header;
            return this;
        }

        public Builder defaultValue(Object value) {
            this.defaultValue = value.toString();
            return this;
        }

        public Builder defaultExpression(String expression) {
            this.defaultExpression = expression;
            return this;
        }

        public Builder sql(Sql sql) {
            this.sql = sql;
            return this;
        }

        public FieldDef build() {
            return new FieldDef(
                    name,
                    type,
                    required,
                    minimum,
                    maximum,
                    minimumLength,
                    maximumLength,
                    allowBlank,
                    pattern,
                    allowed,
                    position,
                    header,
                    defaultValue,
                    defaultExpression,
                    sql);
        }
    }
}

package dev.tableload.spec;

import dev.tableload.schema.DataType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Which tables of another database are to be copied, and how. Start with {@link #from}.
 *
 * @param source its URL
 * @param tables globs for the tables' names; none means all
 * @param names null keeps them between databases of one kind, and else makes them {@link NameStyle#LOWER}
 * @param mode for tables that exist; with null, one that has rows is refused
 * @param maxRejects for each table
 * @param settings by the name of a table in the source
 */
public record Migration(
        String source,
        List<String> tables,
        List<String> excluded,
        @Nullable NameStyle names,
        @Nullable Mode mode,
        @Nullable RejectLimit maxRejects,
        Map<String, TableSettings> settings) {
    /** What becomes of {@code OrderItem}. */
    public enum NameStyle {
        /** {@code orderitem}, which SQL without quotes finds. */
        LOWER,
        /** {@code order_item}. */
        SNAKE,
        KEEP
    }

    /**
     * One table's own settings.
     *
     * @param where a condition in the source's SQL
     * @param types for columns of a new table, by their names in the source
     * @param load sets steps, patterns and the like, as for any load; they name the target's columns
     */
    public record TableSettings(@Nullable String where, Map<String, DataType> types, Consumer<LoadSpec.Builder> load) {
        public static final TableSettings NONE = new TableSettings(null, Map.of(), load -> {});

        public TableSettings {
            types = Map.copyOf(types);
        }
    }

    public Migration {
        tables = List.copyOf(tables);
        excluded = List.copyOf(excluded);
        settings = Map.copyOf(settings);
    }

    /** All the tables of the current schema of the database at a URL. */
    public static Migration from(String url) {
        return new Migration(url, List.of(), List.of(), null, null, null, Map.of());
    }

    public Migration withTables(String... globs) {
        return new Migration(source, List.of(globs), excluded, names, mode, maxRejects, settings);
    }

    public Migration without(String... globs) {
        return new Migration(source, tables, List.of(globs), names, mode, maxRejects, settings);
    }

    public Migration withNames(NameStyle style) {
        return new Migration(source, tables, excluded, style, mode, maxRejects, settings);
    }

    public Migration withMode(Mode other) {
        return new Migration(source, tables, excluded, names, other, maxRejects, settings);
    }

    public Migration withMaxRejects(RejectLimit limit) {
        return new Migration(source, tables, excluded, names, mode, limit, settings);
    }

    public Migration with(String table, TableSettings own) {
        Map<String, TableSettings> all = new HashMap<>(settings);
        all.put(table, own);
        return new Migration(source, tables, excluded, names, mode, maxRejects, all);
    }

    /** Leaves out the URL, which may hold a password. */
    @Override
    public String toString() {
        return "Migration" + tables;
    }
}

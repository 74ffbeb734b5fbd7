package dev.tableload.internal.migrate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.tableload.internal.dialect.Dialect;
import dev.tableload.internal.dialect.SqlSyntax;
import dev.tableload.internal.table.Column;
import dev.tableload.internal.text.Digest;
import dev.tableload.internal.text.Names;
import dev.tableload.row.LoadException;
import dev.tableload.spec.Migration;
import java.util.Collection;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The names that tables and their parts get in the target. */
final class Naming {
    /** Names of one sort that must differ from each other. */
    final class Pool {
        private final Set<String> used = new HashSet<>();

        private Pool(Collection<String> taken) {
            taken.forEach(this::take);
        }

        boolean take(String name) {
            return used.add(name.toLowerCase(Locale.ROOT));
        }

        /** The name itself if it is free and short enough, else one with the table's in front, else one with a digest. */
        String free(String table, String wanted) {
            for (int attempt = 0; ; attempt++) {
                String name = attempt == 0 ? wanted : table + "_" + wanted;
                if (attempt > 1) {
                    String digest = Digest.of(name + attempt);
                    while (!fits(name + "_123456")) {
                        name = name.substring(0, name.offsetByCodePoints(name.length(), -1));
                    }
                    name += target.fold("_" + digest.substring(digest.length() - 6));
                }
                if (fits(name) && take(name)) {
                    return name;
                }
            }
        }
    }

    private final SqlSyntax source;
    private final SqlSyntax target;
    private final Migration.NameStyle style;
    private final int longest;

    /** {@code longest} is in bytes, and 0 if there is no limit. */
    Naming(Dialect source, Dialect target, Migration.@Nullable NameStyle style, int longest) {
        this.source = source.syntax();
        this.target = target.syntax();
        this.style = requireNonNullElse(
                style, target.family().equals(source.family()) ? Migration.NameStyle.KEEP : Migration.NameStyle.LOWER);
        this.longest = longest > 0 ? longest : 128;
    }

    /** For a name as the source stores it. One that the source had only folded has no letter case to keep. */
    String of(String stored) {
        return switch (style) {
            case KEEP -> source.shown(stored).equals(stored) ? stored : target.fold(source.shown(stored));
            case LOWER -> target.fold(stored.toLowerCase(Locale.ROOT));
            case SNAKE -> target.fold(Names.snakeCase(stored));
        };
    }

    String of(Column column) {
        return of(source.stored(column));
    }

    /** For an index or a constraint, whose names are given as users see them. */
    String ofPart(String shown) {
        return of(source.shown(source.fold(shown)).equals(shown) ? source.fold(shown) : shown);
    }

    boolean fits(String name) {
        return name.getBytes(UTF_8).length <= longest;
    }

    /** Refuses a name that the target would cut. */
    String checked(String name, String remedy) {
        if (!fits(name)) {
            throw new LoadException(
                    "the name \"" + name + "\" is longer than the target's limit of " + longest + " bytes; " + remedy);
        }
        return name;
    }

    Pool pool(Collection<String> taken) {
        return new Pool(taken);
    }
}

package dev.tableload.internal.ledger.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tableload.internal.dialect.Dialect;
import dev.tableload.internal.dialect.SqlSyntax;
import dev.tableload.internal.table.TableName;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.regex.Pattern;

/** The ledger as SQL for an administrator. It leaves the same tables as Flyway would, and a history that Flyway goes on from. */
public final class LedgerScript {
    /** The scripts of the migrations module, in order. */
    static final List<String> SCRIPTS = List.of("V1__ledger.sql", "V2__samples_and_users.sql", "V3__repairs.sql");

    private static final String HISTORY = """
            CREATE TABLE ${history} (
                "installed_rank" integer NOT NULL PRIMARY KEY,
                "version" varchar(50),
                "description" varchar(200) NOT NULL,
                "type" varchar(20) NOT NULL,
                "script" varchar(1000) NOT NULL,
                "checksum" integer,
                "installed_by" varchar(100) NOT NULL,
                "installed_on" timestamp DEFAULT CURRENT_TIMESTAMP NOT NULL,
                "execution_time" integer NOT NULL,
                "success" boolean NOT NULL
            );
            INSERT INTO ${history} VALUES (1, '${version}', 'ledger ddl', 'BASELINE', 'ledger ddl', NULL, 'administrator', CURRENT_TIMESTAMP, 0, TRUE);
            """;

    private LedgerScript() {}

    public static String of(Dialect dialect, String schema, List<String> users) {
        SqlSyntax syntax = dialect.syntax();
        String name = LedgerSchema.checked(dialect, schema);
        String history = Pattern.compile("\"(\\w+)\"")
                .matcher(HISTORY)
                .replaceAll(column -> syntax.quote(column.group(1)))
                .replace("${history}", syntax.name(new TableName(name, syntax.fold("history"))))
                .replace("${version}", String.valueOf(SCRIPTS.size()));
        return "CREATE SCHEMA IF NOT EXISTS " + syntax.quote(name) + ";\n\n"
                + SCRIPTS.stream()
                        .map(script ->
                                read(dialect.name() + "/" + script).replace("${schema}", syntax.quote(name)) + "\n")
                        .collect(joining())
                + history
                + grants(dialect, name, users).stream()
                        .map(statement -> statement + ";\n")
                        .collect(joining());
    }

    static List<String> grants(Dialect dialect, String schema, List<String> users) {
        return users.stream()
                .flatMap(user -> dialect.ledger().grant(dialect.syntax(), schema, user).stream())
                .distinct()
                .toList();
    }

    private static String read(String script) {
        try (InputStream in =
                requireNonNull(LedgerScript.class.getResourceAsStream("/dev/tableload/migrations/" + script))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

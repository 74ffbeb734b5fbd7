package dev.tableload.internal.ledger.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tableload.internal.dialect.Dialect;
import dev.tableload.row.LoadException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The ledger as SQL for an administrator. It leaves the same tables as Flyway would, and a history that Flyway goes on from. */
public final class LedgerScript {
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
        if (dialect.name().equals(Dialect.STANDARD)) {
            throw new LoadException(
                    "the ledger's types depend on what this database has, which takes a connection; run \"tableload ledger init\" as a user who may create tables");
        }
        LedgerNames names = new LedgerNames(dialect, schema);
        String script = (dialect.ledger().hasSchemas() ? "CREATE SCHEMA IF NOT EXISTS ${schema};\n\n" : "")
                + dialect.ledger().scripts().stream()
                        .map(name -> read(name) + "\n")
                        .collect(joining())
                + Pattern.compile("\"(\\w+)\"")
                        .matcher(HISTORY)
                        .replaceAll(column -> dialect.syntax().quote(column.group(1)));
        Map<String, String> values = new HashMap<>(names.placeholders());
        values.put("version", String.valueOf(LedgerSchema.VERSION));
        return Pattern.compile("\\$\\{(\\w+)}")
                        .matcher(script)
                        .replaceAll(found -> Matcher.quoteReplacement(requireNonNull(values.get(found.group(1)))))
                + names.grants(users).stream()
                        .map(statement -> statement + ";\n")
                        .collect(joining());
    }

    private static String read(String script) {
        try (InputStream in =
                requireNonNull(LedgerScript.class.getResourceAsStream("/" + LedgerSchema.FOLDER + script))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

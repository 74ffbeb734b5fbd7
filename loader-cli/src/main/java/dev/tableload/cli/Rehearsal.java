package dev.tableload.cli;

import dev.tableload.cli.output.Terminal;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import java.util.concurrent.FutureTask;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Uses the classes that commands need, so that the launcher can put them into its class-data archive. */
public final class Rehearsal {
    private static final Pattern UNREHEARSED = Pattern.compile(
            "(dev/tableload|org/postgresql/(?!jdbc2|xa|osgi|sspi|replication)|org/mariadb/jdbc/(?!plugin/credential|pool)).*\\.class");

    private Rehearsal() {}

    /** Takes a folder for its files. */
    public static void main(String[] arguments) throws IOException {
        Path file = Files.writeString(
                Path.of(arguments[0], "rehearsal.csv"),
                "id,name,price,day,at,weight\n1,é,1.50,2024-01-31,2024-01-31 10:00:00,1.5\n1,b,2,2024-01-31,,\n2,,x,,,\n3,,,,,\n");
        Terminal terminal = Terminal.silent(
                Map.of("TABLELOAD_DB", "jdbc:h2:" + Path.of(arguments[0], "db").toAbsolutePath()));
        for (List<String> command : List.of(
                List.of(
                        "query",
                        "create table rehearsal (id int primary key, name varchar(9) default 'a' not null, price numeric(8, 2), \"DAY\" date, at timestamp, weight double)"),
                List.of("load", file.toString(), "--check", "id > 0"),
                List.of("load", file.toString(), "--mode", "upsert", "--json"),
                List.of("rejects", "list"),
                List.of("rejects", "summary"),
                List.of("rejects", "replay", "--all", "--force"),
                List.of("loads"),
                List.of("preview", file.toString()),
                List.of("schema", "from-table", "rehearsal"),
                List.of("--help"),
                List.of("load", "--help"))) {
            Main.run(terminal, command.toArray(String[]::new));
        }
        new GregorianCalendar(TimeZone.getDefault(), Locale.getDefault()).getTimeInMillis();
        // No server is at hand to rehearse with. This stand-in only hangs up, and the drivers' other classes are just
        // named.
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Thread hangUp = new Thread(new FutureTask<>(() -> {
                server.accept().close();
                return true;
            }));
            hangUp.setDaemon(true);
            hangUp.start();
            Main.run(
                    terminal,
                    "loads",
                    "--db",
                    "postgresql://rehearsal:none@127.0.0.1:" + server.getLocalPort() + "/rehearsal");
        }

        try (ZipFile jar = new ZipFile(System.getProperty("java.class.path"))) {
            jar.stream()
                    .map(ZipEntry::getName)
                    .filter(name -> UNREHEARSED.matcher(name).matches())
                    .forEach(Rehearsal::load);
        }
    }

    private static void load(String entry) {
        try {
            Class.forName(entry.replace(".class", "").replace('/', '.'), false, Rehearsal.class.getClassLoader());
        } catch (ClassNotFoundException | LinkageError e) {
            // It needs an optional library that is not here, so no command uses it either.
        }
    }
}

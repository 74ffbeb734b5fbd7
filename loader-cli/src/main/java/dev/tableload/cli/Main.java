package dev.tableload.cli;

import static java.util.Objects.requireNonNullElse;

import dev.tableload.cli.output.Terminal;
import dev.tableload.row.LoadException;
import dev.tableload.row.Secrets;
import java.sql.DriverManager;
import java.text.NumberFormat;
import java.util.GregorianCalendar;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** The entry point, and the exit codes. */
@Command(
        name = "tableload",
        description = "Loads files and other databases into tables, and keeps every rejected row in a ledger.",
        synopsisSubcommandLabel = "COMMAND",
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {
            "0:Done, with no reject or within --max-rejects",
            "1:Failed or refused; nothing was written",
            "2:Wrong usage",
            "3:Done, with rejects and no stated limit"
        })
public final class Main {
    static final int FAILED = 1;
    static final int HAS_REJECTS = 3;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = CommandLine.ScopeType.INHERIT,
            description = "Show this help.",
            order = 1001)
    boolean help;

    @Option(
            names = "--verbose",
            scope = CommandLine.ScopeType.INHERIT,
            description = "Show a stack trace with an error.",
            order = 1000)
    boolean verbose;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    private Main() {}

    public static void main(String[] arguments) {
        // The drivers would log a URL that they cannot read, with its password.
        System.setProperty("java.util.logging.config.class", NoLogging.class.getName());

        // No option has these types, and looking for their classes takes time.
        System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
        // H2's cache of recent values only misses in a load, and costs a tenth of its time.
        System.setProperty("h2.objectCache", "false");
        // PostgreSQL's driver sends the JVM's zone, and the server refuses one that it does not know. No result depends
        // on it.
        System.setProperty("user.timezone", "UTC");
        try {
            PluginJars.atStart(arguments);
        } catch (LoadException e) {
            Terminal.ofProcess().error(e.finding());
            System.exit(FAILED);
        }
        Thread warmUp = new Thread(Main::warmUp, "tableload-warm-up");
        warmUp.setDaemon(true);
        warmUp.start();
        Terminal terminal = Terminal.ofProcess();
        CompletableFuture<Integer> exit = new CompletableFuture<>();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(terminal, exit)));
        try {
            exit.complete(run(terminal, arguments));
        } finally {
            exit.complete(FAILED);
        }
        System.exit(exit.join());
    }

    /** What connecting spends most of its time on has nothing to do with the arguments, so it starts while they are read. */
    @SuppressWarnings("ReturnValueIgnored")
    private static void warmUp() {
        DriverManager.getDrivers();
        UUID.randomUUID();
        NumberFormat.getIntegerInstance(Locale.getDefault());
        new GregorianCalendar(Locale.ROOT).getTimeInMillis();
    }

    /** Stands in for the configuration of {@code java.util.logging}, and so leaves it without a handler. */
    public static final class NoLogging {}

    /** On Ctrl-C, lets a load roll back and say what is in the table. */
    private static void stop(Terminal terminal, CompletableFuture<Integer> exit) {
        if (!exit.isDone() && terminal.cancel()) {
            int code = exit.completeOnTimeout(-1, 10, TimeUnit.SECONDS).join();
            if (code < 0) {
                terminal.error(
                        "Stopped while waiting for the database, which rolls back what was not committed; \"tableload loads\" shows what was.");
            }
            Runtime.getRuntime().halt(code < 0 ? FAILED : code);
        }
    }

    /** Runs one command, and gives its exit code. */
    static int run(Terminal terminal, String... arguments) {
        CommandLine line = commands(terminal, List.of(arguments));
        Main main = line.getCommand();
        line.setOut(terminal.out())
                .setErr(terminal.err())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setUsageHelpWidth(110)
                .setUsageHelpLongOptionsMaxWidth(30)
                .setInterpolateVariables(false)
                .setParameterExceptionHandler((error, given) -> {
                    terminal.error(Terminal.withoutPasswords(String.valueOf(error.getMessage())));
                    CommandLine.UnmatchedArgumentException.printSuggestions(error, terminal.err());
                    terminal.error(
                            "Try \"" + error.getCommandLine().getCommandSpec().qualifiedName() + " --help\".");
                    return CommandLine.ExitCode.USAGE;
                })
                .setExecutionExceptionHandler((error, command, parsed) -> {
                    terminal.error(Secrets.hide(
                            error instanceof LoadException known && !(command.getCommand() instanceof RunCommand)
                                    ? known.finding()
                                    : error instanceof LoadException || error instanceof IllegalArgumentException
                                            ? String.valueOf(error.getMessage())
                                            : error + "; --verbose shows where"));
                    if (main.verbose) {
                        terminal.trace(error);
                    }
                    return error instanceof IllegalArgumentException ? CommandLine.ExitCode.USAGE : FAILED;
                });
        try {
            return line.execute(arguments);
        } catch (OutOfMemoryError e) {
            terminal.error("Java ran out of memory; give it more, as in TABLELOAD_JAVA_OPTS=-Xmx2g");
            if (main.verbose) {
                terminal.trace(e);
            }
            return FAILED;
        } finally {
            terminal.out().flush();
        }
    }

    /** Only the command that was named is built, because building them all takes as long as a small load. */
    static CommandLine commands(Terminal terminal, List<String> arguments) {
        String named = arguments.isEmpty() ? "" : arguments.get(0);
        boolean forHelp = !named.startsWith("-")
                && (arguments.size() < 2 || arguments.contains("--help") || arguments.contains("-h"));
        Map<String, Supplier<CommandLine>> all = new LinkedHashMap<>();
        all.put("load", () -> LoadOptions.addTo(new LoadCommand(terminal), LoadOptions.Use.LOAD, forHelp));
        all.put("preview", () -> LoadOptions.addTo(new PreviewCommand(terminal), LoadOptions.Use.PREVIEW, forHelp));
        all.put("run", () -> LoadOptions.addTo(new RunCommand(terminal), LoadOptions.Use.JOB, forHelp));
        all.put("migrate", () -> new CommandLine(new MigrateCommand(terminal)));
        all.put("verify", () -> new CommandLine(new VerifyCommand(terminal)));
        all.put(
                "schema",
                () -> new CommandLine(new SchemaCommands(terminal))
                        .addSubcommand(LoadOptions.addTo(
                                new SchemaCommands.FromFile(terminal), LoadOptions.Use.INFER, forHelp)));
        all.put("ledger", () -> new CommandLine(new LedgerCommands(terminal)));
        all.put("loads", () -> new CommandLine(new LoadsCommand(terminal)));
        all.put(
                "rejects",
                () -> new CommandLine(new RejectsCommands(terminal))
                        .addSubcommand(new FixCommand(terminal))
                        .addSubcommand(
                                LoadOptions.addTo(new ReplayCommand(terminal), LoadOptions.Use.REPLAY, forHelp)));
        all.put("report", () -> new CommandLine(new ReportCommand(terminal)));
        all.put("query", () -> new CommandLine(new QueryCommand(terminal)));
        CommandLine line = new CommandLine(new Main());
        CommandSpec spec = line.getCommandSpec();
        spec.version("tableload "
                + requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "(not packaged)"));
        all.forEach((name, command) -> {
            if (name.equals(named) || !all.containsKey(named)) {
                line.addSubcommand(name, command.get());
            }
        });
        return line;
    }
}

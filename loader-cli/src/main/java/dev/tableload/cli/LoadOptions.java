package dev.tableload.cli;

import dev.tableload.Jobs;
import dev.tableload.Schemas;
import dev.tableload.spec.LoadSpec;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.commons.text.CaseUtils;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgGroupSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;

/** The options that become a {@link LoadSpec}. They are applied in the order typed, which is the order of the steps. */
final class LoadOptions {
    /** The commands that take some of these options. */
    enum Use {
        LOAD,
        PREVIEW,
        INFER,
        JOB,
        REPLAY
    }

    private static final Set<Use> ALL = EnumSet.allOf(Use.class);
    private static final Set<Use> FILES = EnumSet.complementOf(EnumSet.of(Use.REPLAY));
    private static final Set<Use> ROWS = EnumSet.of(Use.LOAD, Use.PREVIEW, Use.REPLAY);
    private static final Set<Use> WRITES = EnumSet.of(Use.LOAD, Use.JOB, Use.REPLAY);
    private static final Set<Use> LOADS = EnumSet.of(Use.LOAD, Use.JOB);

    /** No real argument has a NUL. */
    private static final String DASHES = "\0--";

    private record Effect(BiConsumer<LoadSpec.Builder, String> apply) {}

    private final Use use;
    private final boolean sections;
    private final CommandLine line;
    private final List<OptionSpec> section = new ArrayList<>();
    private int order = 1;

    private LoadOptions(CommandLine line, Use use, boolean sections) {
        this.sections = sections;
        this.line = line;
        this.use = use;
    }

    /** Only the help has {@code sections}, which make parsing slower. */
    static CommandLine addTo(Object command, Use use, boolean sections) {
        LoadOptions options = new LoadOptions(new CommandLine(command), use, sections);
        options.line.getCommandSpec().usageMessage().sortOptions(false).abbreviateSynopsis(true);
        options.common();
        options.steps();
        options.feeds();
        options.reading();
        options.converting();
        options.writing();
        return options.line;
    }

    private void common() {
        setting(
                EnumSet.of(Use.LOAD, Use.PREVIEW, Use.INFER),
                "--table NAME",
                "table or schema.table. Default: the entity's name, else the file's.");
        once(EnumSet.of(Use.REPLAY), "--into NAME", "Another table than the original load's.", LoadSpec.Builder::into);
        setting(LOADS, "--create", "Create the table if it is missing, from the schema or from the whole file.");
        once(
                EnumSet.complementOf(EnumSet.of(Use.INFER)),
                "--schema FILE",
                "A schema in YAML, JSON or XML, laid over the table's own.",
                (b, v) -> b.schema(Schemas.read(Path.of(v))));
        setting(ROWS, "--entity NAME", "Which of the schema's entities.");
        setting(WRITES, "--mode MODE", "append, skip, upsert, sync or replace. Default: append.");
        setting(WRITES, "--max-rejects N|P%", "Above this the load fails. Within it, the exit code is 0.");
        many(
                ALL,
                "--map COLUMN=HEADER",
                "Read a column from another header, a position (#4) or a JSON path (/a/b).",
                (b, v) -> pair(v, b::map));
        many(ALL, "--ignore HEADER", "Leave a field out.", LoadSpec.Builder::ignore);
        many(
                ALL,
                "--null TEXT",
                "Text that means a missing value.",
                (b, v) -> b.nullMarker(v.equals(DASHES) ? "--" : v));
        setting(
                EnumSet.of(Use.LOAD),
                "--rejects-file FILE",
                "Also write the rejected records there, in their source's format.");
        setting(WRITES, "--dry-run", "Write and roll back, to find what a load would.");
        section.forEach(line.getCommandSpec()::addOption);
        section.clear();
    }

    private void steps() {
        many(ROWS, "--default COLUMN=EXPR", "Fill a missing value.", (b, v) -> pair(v, b::defaultValue));
        many(ROWS, "--carry COLUMN[:KEY]", "Fill a missing value with the last one seen for the same key.", (b, v) -> {
            String[] parts = v.split(":", 2);
            b.carry(parts[0], parts.length == 1 ? new String[0] : parts[1].split(",", -1));
        });
        many(ROWS, "--set COLUMN=EXPR", "Compute a column.", (b, v) -> pair(v, b::set));
        many(
                ROWS,
                "--lookup COLUMN=TABLE(KEY=FIELD)",
                "Fill a column with the id of the row that a field finds in another table.",
                (b, v) -> pair(v, b::lookup));
        many(
                EnumSet.of(Use.LOAD, Use.PREVIEW, Use.INFER, Use.REPLAY),
                "--clean COLUMN=EXPR",
                "Edit a field's text. This runs first, before conversion.",
                (b, v) -> pair(v, b::clean));
        many(ROWS, "--check EXPR", "Reject a row that fails.", LoadSpec.Builder::check);
        many(ROWS, "--filter EXPR", "Set aside a row that fails, which is no error.", LoadSpec.Builder::filter);
        many(
                ROWS,
                "--step YAML",
                "Any step as in a job file, such as '{processor: NAME, with: {KEY: VALUE}}'.",
                (b, v) -> Jobs.steps(v).forEach(b::step));
        flag(
                EnumSet.of(Use.REPLAY),
                "--clear-steps",
                "Drop the stored steps; those that follow replace them.",
                LoadSpec.Builder::clearSteps);
        flag(
                LOADS,
                "--count-filtered",
                "Only count filtered records; do not keep them in the ledger.",
                b -> b.keepFiltered(false));
        setting(EnumSet.of(Use.INFER), "--plugins DIR", "Jars with processors, functions and formats.");
        endSection("Steps, run in the order written");
    }

    private void feeds() {
        Set<Use> tables = EnumSet.of(Use.LOAD, Use.REPLAY);
        many(
                WRITES,
                "--expect EXPR",
                "Fail unless this holds, such as 'read == footer(2)' or 'sum(qty) > 0'.",
                LoadSpec.Builder::expect);
        setting(tables, "--newer COLUMN", "Upsert and sync skip a row that is older here than the table's.");
        many(tables, "--within COLUMN=VALUE", "Sync concerns only these rows.", (b, v) -> pair(v, b::within));
        many(
                tables,
                "--retire COLUMN=EXPR",
                "Sync sets this in the rows that the source lacks, and does not delete them.",
                (b, v) -> pair(v, b::retire));
        setting(LOADS, "--max-removed N|P%", "Above this a sync fails. Default: a fifth of the rows, or ten.");
        endSection("Recurring feeds");
    }

    private void reading() {
        setting(
                FILES,
                "--format NAME",
                "csv, tsv, json, jsonl, xml, xlsx, xls, parquet, pgcopy or mysql. Default: by the file's name, else csv.");
        setting(FILES, "--encoding NAME", "Default: UTF-8, or what a byte-order mark says.");
        setting(ALL, "--delimiter TEXT", "Default: a comma, semicolon, tab or bar, whichever the file has.");
        setting(ALL, "--quote CHAR", "Or none. Default: \".");
        setting(ALL, "--escape CHAR", "What stands before a quote inside quotes. Default: another quote.");
        setting(FILES, "--comment TEXT", "Lines that start with this are not data.");
        flag(FILES, "--no-header", "The first line is a record.", b -> b.header(false));
        list(FILES, "--fields A,B,-", "Name all fields by position; - leaves one out.");
        setting(FILES, "--skip N", "Lines above the header. Default: the header is found by its names.");
        setting(FILES, "--header-rows N", "Rows that are joined to make the names.");
        setting(FILES, "--skip-footer N", "Records at the end that are not data.");
        list(FILES, "--widths 8,16,-14", "Fixed width, in characters; a negative width is skipped.");
        setting(FILES, "--layout FILE", "Fixed width, from a CSV file of column,start,length.");
        setting(FILES, "--sheet NAME", "A workbook's sheet.");
        setting(FILES, "--records PATH", "Where the records are in a JSON or XML document, such as /features.");
        endSection("Reading");
    }

    private void converting() {
        setting(ALL, "--date-order dmy|mdy", "Default: what the file's values prove.");
        setting(ALL, "--decimal .|,", "Default: a point, unless the file's values prove a comma.");
        setting(ALL, "--locale LANGUAGE", "The language of the names of months and days, such as fr.");
        setting(ALL, "--year-from YEAR", "The first of the hundred years that two-digit years stand for.");
        many(
                ALL,
                "--pattern COLUMN=PATTERN",
                "A column's spelling, such as dd.MM.yyyy, 0.00 kg or yes;no.",
                (b, v) -> pair(v, b::pattern));
        setting(ALL, "--zone ID", "The zone of timestamps that have none. Default: UTC.");
        setting(ALL, "--round", "Round values that are finer than their column, and do not reject them.");
        flag(ALL, "--no-trim", "Keep spaces around unquoted text.", b -> b.trim(false));
        setting(ALL, "--short-rows pad|reject", "Default: a short row loads if each absent column has a default.");
        setting(ALL, "--fill-required", "Give a required number, text or boolean with no default 0, '' or false.");
        endSection("Converting");
    }

    private void writing() {
        list(
                EnumSet.of(Use.LOAD, Use.REPLAY),
                "--key COLUMNS",
                "By which skip, upsert and sync find a row. Default: the primary key.");
        setting(LOADS, "--again", "Load a file that the ledger shows as loaded.");
        flag(
                EnumSet.of(Use.LOAD),
                "--no-ledger",
                "Touch no table but the target. It needs --rejects-file.",
                b -> b.ledger(false));
        setting(EnumSet.of(Use.LOAD), "--resumable", "Commit in parts; the same command goes on after a crash.");
        setting(EnumSet.of(Use.LOAD), "--writers N", "Connections for a resumable load. Default: 1.");
        setting(LOADS, "--exclusive", "Lock the table and its parents, and build indexes and keys after the rows.");
        setting(WRITES, "--method copy|insert", "Default: COPY where the table allows it.");
        setting(WRITES, "--batch-rows N", "The most rows in a batch. It never changes the result.");
        endSection("Writing");
    }

    /** An option that is a job file's setting under another spelling: {@code --date-order} is {@code dateOrder}. */
    private void setting(Set<Use> uses, String usage, String description) {

        if (usage.contains(" ")) {
            once(uses, usage, description, (builder, value) -> Jobs.applySetting(builder, key(usage), value));
        } else {
            flag(uses, usage, description, builder -> Jobs.applySetting(builder, key(usage), "true"));
        }
    }

    /** The same, for a list with commas. */
    private void list(Set<Use> uses, String usage, String description) {
        once(
                uses,
                usage,
                description,
                (builder, value) -> Jobs.applySetting(
                        builder,
                        key(usage),
                        Arrays.stream(value.split(",", -1)).map(String::strip).toList()));
    }

    private static String key(String usage) {
        return CaseUtils.toCamelCase(usage.split(" ", 2)[0], false, '-');
    }

    private void flag(Set<Use> uses, String name, String description, Consumer<LoadSpec.Builder> effect) {
        add(uses, name, description, boolean.class, (builder, value) -> effect.accept(builder));
    }

    private void once(Set<Use> uses, String usage, String description, BiConsumer<LoadSpec.Builder, String> effect) {
        add(uses, usage, description, String.class, effect);
    }

    private void many(Set<Use> uses, String usage, String description, BiConsumer<LoadSpec.Builder, String> effect) {
        add(uses, usage, description, String[].class, effect);
    }

    private void add(
            Set<Use> uses,
            String usage,
            String description,
            Class<?> type,
            BiConsumer<LoadSpec.Builder, String> effect) {
        if (uses.contains(use)) {
            String[] words = usage.split(" ", 2);
            OptionSpec.Builder option = OptionSpec.builder(words[0])
                    .type(type)
                    .description(description)
                    .order(order++)
                    .userObject(new Effect(effect));
            if (words[0].equals("--null")) {
                option.preprocessor(LoadOptions::takeDashes);
            }
            section.add((words.length == 1
                            ? option.arity("0")
                            : option.paramLabel(words[1].replace("%", "%%")).arity("1"))
                    .build());
        }
    }

    /** Two dashes are a common marker, but the parser would take them for the end of the options. So they pass it in disguise. */
    private static boolean takeDashes(
            List<String> arguments,
            CommandLine.Model.CommandSpec command,
            CommandLine.Model.ArgSpec option,
            Map<String, Object> info) {
        if (!arguments.isEmpty() && arguments.get(arguments.size() - 1).equals("--")) {
            arguments.set(arguments.size() - 1, DASHES);
        }
        return false;
    }

    private void endSection(String heading) {
        if (!sections) {
            section.forEach(line.getCommandSpec()::addOption);
        } else if (!section.isEmpty()) {
            ArgGroupSpec.Builder group = ArgGroupSpec.builder()
                    .heading("%n" + heading + ":%n")
                    .validate(false)
                    .exclusive(false)
                    .order(order++);
            section.forEach(group::addArg);
            line.getCommandSpec().addArgGroup(group.build());
        }
        section.clear();
    }

    /** Applies the options that a command was given. */
    static LoadSpec.Builder apply(CommandLine.Model.CommandSpec command, LoadSpec.Builder builder) {
        Map<OptionSpec, Iterator<String>> values = new HashMap<>();
        for (OptionSpec option : command.commandLine().getParseResult().matchedOptions()) {
            if (option.getValue() instanceof Path folder && option.longestName().equals("--plugins")) {
                builder.plugins(folder);
            } else if (option.userObject() instanceof Effect effect) {
                Iterator<String> own = values.computeIfAbsent(
                        option, key -> key.originalStringValues().iterator());
                try {
                    effect.apply.accept(builder, own.hasNext() ? own.next() : "");
                } catch (IllegalArgumentException | DateTimeException e) {
                    throw new ParameterException(command.commandLine(), option.longestName() + ": " + e.getMessage());
                }
            }
        }
        return builder;
    }

    static void pair(String text, BiConsumer<String, String> action) {
        String[] parts = text.split("=", 2);
        if (parts.length < 2 || parts[0].isBlank()) {
            throw new IllegalArgumentException("\"" + text + "\" needs a name, = and a value");
        }
        action.accept(parts[0].strip(), parts[1]);
    }
}

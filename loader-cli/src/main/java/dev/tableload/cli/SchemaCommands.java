package dev.tableload.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tableload.Schemas;
import dev.tableload.cli.output.Terminal;
import dev.tableload.schema.EntityDef;
import dev.tableload.schema.SchemaDef;
import dev.tableload.spec.LoadSpec;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "schema",
        description = "Write schemas from tables and files, and tables from schemas.",
        synopsisSubcommandLabel = "COMMAND")
final class SchemaCommands {
    private final Terminal terminal;

    SchemaCommands(Terminal terminal) {
        this.terminal = terminal;
    }

    @Command(name = "from-table", description = "Print a schema for tables, from their metadata.")
    void fromTable(
            @Parameters(arity = "1..*", paramLabel = "TABLE") List<String> tables, @Mixin DatabaseOptions database) {
        terminal.sayLines(Schemas.toYaml(database.reading(terminal, loader -> loader.describe(tables))));
    }

    @Command(name = "ddl", description = "Print CREATE TABLE for a schema's entities. It does not connect.")
    void ddl(
            @Parameters(paramLabel = "SCHEMA") Path file,
            @Option(names = "--entity", paramLabel = "NAME", description = "Only this one.") @Nullable String entity,
            @Option(
                            names = "--dialect",
                            paramLabel = "NAME",
                            description = "postgresql, h2, mariadb, mysql or sqlite. Default: the database's.")
                    @Nullable
                    String dialect,
            @Mixin DatabaseOptions database) {
        terminal.sayLines(
                Schemas.ddl(new SchemaDef(entities(file, entity)), database.dialect(terminal, dialect)) + ";");
    }

    @Command(
            name = "check",
            description = "Compare a schema with the live tables. Exit code 1 if a load could not use it.")
    int check(
            @Parameters(paramLabel = "SCHEMA") Path file,
            @Option(names = "--entity", paramLabel = "NAME", description = "Only this one.") @Nullable String entity,
            @Option(names = "--table", paramLabel = "NAME", description = "Default: the entity's name.") @Nullable
                    String table,
            @Mixin DatabaseOptions database) {
        List<EntityDef> entities = entities(file, entity);
        if (table != null && entities.size() > 1) {
            throw new IllegalArgumentException("the schema has several entities; choose the table's with --entity");
        }
        return database.reading(terminal, loader -> {
            int exit = 0;
            for (EntityDef one : entities) {
                Schemas.Comparison found = loader.compare(one, requireNonNullElse(table, one.name()));
                terminal.say(one.name() + ": "
                        + (!found.conflicts().isEmpty()
                                ? "conflicts with the table"
                                : found.differences().isEmpty() ? "matches the table" : "can be used with the table"));
                found.conflicts().forEach(conflict -> terminal.say("  conflict: " + conflict));
                found.differences().forEach(difference -> terminal.say("  note: " + difference));
                exit = found.conflicts().isEmpty() ? exit : Main.FAILED;
            }
            return exit;
        });
    }

    private static List<EntityDef> entities(Path file, @Nullable String entity) {
        SchemaDef schema = Schemas.read(file);
        return entity == null
                ? schema.entities()
                : List.of(requireNonNull(LoadSpec.from(file)
                        .schema(schema)
                        .entity(entity)
                        .build()
                        .entity()));
    }

    @Command(name = "from-file", description = "Print a schema to edit, from all the values of a file.")
    static final class FromFile implements Runnable {
        private final Terminal terminal;

        @CommandLine.Spec
        @SuppressWarnings("NullAway.Init")
        CommandLine.Model.CommandSpec command;

        @Mixin
        Sources sources = new Sources();

        FromFile(Terminal terminal) {
            this.terminal = terminal;
        }

        @Override
        public void run() {
            terminal.sayLines(Schemas.toYaml(Schemas.infer(
                    sources.spec(command, terminal), doubt -> terminal.error(Terminal.safe("Warning: " + doubt)))));
        }
    }
}

package dev.tableload.cli;

import dev.tableload.cli.output.Output;
import dev.tableload.cli.output.Terminal;
import dev.tableload.report.MigrationReport;
import dev.tableload.spec.Migration;
import dev.tableload.spec.Mode;
import dev.tableload.spec.RejectLimit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "migrate",
        sortOptions = false,
        description = "Copy the tables of another database, with their keys and indexes. Bad rows become rejects.")
final class MigrateCommand extends LoadingCommand {
    @Mixin
    MigrationOptions source = new MigrationOptions();

    @Option(
            names = "--names",
            paramLabel = "lower|snake|keep",
            order = 5,
            description = "Default: keep between databases of one kind, else lower.")
    Migration.@Nullable NameStyle names;

    @Option(
            names = "--mode",
            paramLabel = "MODE",
            order = 6,
            description = "For tables that have rows already: append, skip, upsert, sync or replace.")
    @Nullable
    Mode mode;

    @Option(
            names = "--max-rejects",
            paramLabel = "N|P%%",
            order = 7,
            description = "For each table. Above this the migration fails. Within it, the exit code is 0.")
    @Nullable
    String maxRejects;

    @Option(names = "--plan", order = 8, description = "Print the statements and the notes, and write nothing.")
    boolean plan;

    MigrateCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() {
        Migration given = source.migration(terminal, database);
        Migration named = names == null ? given : given.withNames(names);
        Migration moded = mode == null ? named : named.withMode(mode);
        Migration migration = maxRejects == null ? moded : moded.withMaxRejects(RejectLimit.parse(maxRejects));
        if (!plan) {
            return migrate(migration, null, source.repeated());
        }
        MigrationReport.Plan planned = database.reading(terminal, loader -> loader.plan(migration));
        if (json) {
            Output.json(terminal, Output.object("statements", planned.statements(), "notes", planned.notes()));
        } else {
            planned.notes().forEach(note -> terminal.say("-- " + note));
            planned.statements().forEach(statement -> terminal.sayLines(statement + ";"));
        }
        return 0;
    }
}

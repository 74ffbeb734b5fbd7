package dev.tableload.cli;

import dev.tableload.Jobs;
import dev.tableload.cli.output.Terminal;
import dev.tableload.spec.Job;
import dev.tableload.spec.Migration;
import java.nio.file.Path;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "run",
        description =
                "Run migrations, then load many tables in foreign-key order, in one transaction. Options apply to every load.")
final class RunCommand extends LoadingCommand {
    @Parameters(paramLabel = "JOB", description = "A job file, or a folder of files that are named after their tables.")
    Path file = Path.of("");

    RunCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() {
        // A job with no loads must be dry too, for its migrations' sake.
        boolean dryRun = command.commandLine().getParseResult().hasMatchedOption("--dry-run");
        Job job = Jobs.read(file, terminal.environment(), load -> LoadOptions.apply(command, load));
        database.fallback = job.database();
        job.loads().stream()
                .flatMap(load -> Stream.ofNullable(load.plugins()))
                .distinct()
                .forEach(PluginJars::beforeConnecting);
        Migration migration = (dryRun ? job.asDryRun() : job).migrate();
        return migration != null
                ? migrate(migration, job, " " + file)
                : run(false, (loader, listener) -> loader.run(dryRun ? job.asDryRun() : job, listener));
    }
}

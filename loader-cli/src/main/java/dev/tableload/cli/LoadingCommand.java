package dev.tableload.cli;

import dev.tableload.Loader;
import dev.tableload.cli.output.MigrationSummary;
import dev.tableload.cli.output.Output;
import dev.tableload.cli.output.Progress;
import dev.tableload.cli.output.Summary;
import dev.tableload.cli.output.SummaryJson;
import dev.tableload.cli.output.TablesUnderWay;
import dev.tableload.cli.output.Terminal;
import dev.tableload.report.LoadFailedException;
import dev.tableload.report.LoadListener;
import dev.tableload.report.LoadReport;
import dev.tableload.report.MigrationReport;
import dev.tableload.row.LoadException;
import dev.tableload.row.Secrets;
import dev.tableload.spec.Job;
import dev.tableload.spec.Migration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that runs loads: it shows their progress, then their summaries, and gives the exit code. */
abstract class LoadingCommand implements Callable<Integer> {
    final Terminal terminal;

    @CommandLine.Spec
    @SuppressWarnings("NullAway.Init")
    CommandLine.Model.CommandSpec command;

    @Mixin
    DatabaseOptions database = new DatabaseOptions();

    @Option(names = "--json", order = 998, description = "Print the summary as one JSON object.")
    boolean json;

    LoadingCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    /** {@code single} says that there is always just one load, whose summary is then the whole JSON object. */
    final int run(boolean single, BiFunction<Loader, LoadListener, List<LoadReport>> loads) {
        return writing(loader -> {
            Summary summary = new Summary(terminal, loader.database(), database.repeated());
            List<LoadReport> reports;
            terminal.startLoading();
            try (Progress progress = new Progress(terminal)) {
                reports = loads.apply(loader, progress);
            } catch (LoadFailedException e) {
                if (json) {
                    Output.json(terminal, SummaryJson.of(e.report(), loader.database(), e.finding()));
                } else {
                    summary.printFailure(e);
                }
                throw e;
            }
            if (json) {
                Output.json(
                        terminal,
                        single
                                ? SummaryJson.of(reports.get(0), loader.database(), null)
                                : SummaryJson.of(reports, loader.database()));
            } else {
                summary.print(reports);
            }
            return exitCode(reports);
        });
    }

    /** Runs a migration, between the scripts and the loads of its {@code job} if it has one. {@code source} is how verify would name it. */
    final int migrate(Migration migration, @Nullable Job job, String source) {
        return writing(loader -> {
            terminal.startLoading();
            MigrationReport report;
            List<LoadReport> loads;
            try (TablesUnderWay progress = new TablesUnderWay(terminal)) {
                loader.run(job == null ? Job.of() : job.onlyScripts());
                report = loader.migrate(migration, progress);
                try {
                    loads = loader.run(job == null ? Job.of() : job.onlyLoads(), progress);
                } catch (LoadException e) {
                    throw new LoadException(
                            e.getMessage()
                                    + "\nThe migration before the loads has finished; run those in a job without it.",
                            e);
                }
            }
            new MigrationSummary(terminal, json).print(report, loads, loader.database(), source, database.repeated());
            return Math.max(exitCode(report.tables()), exitCode(loads));
        });
    }

    private static int exitCode(List<LoadReport> reports) {
        return reports.stream().anyMatch(report -> report.counts().rejected() > 0 && report.maxRejects() == null)
                ? Main.HAS_REJECTS
                : 0;
    }

    private int writing(Function<Loader, Integer> work) {
        try {
            return database.writing(terminal, work);
        } catch (LoadException e) {
            if (json && !(e instanceof LoadFailedException)) {
                Output.json(
                        terminal, Output.object("load", null, "status", "failed", "error", Secrets.hide(e.finding())));
            }
            throw e;
        }
    }
}

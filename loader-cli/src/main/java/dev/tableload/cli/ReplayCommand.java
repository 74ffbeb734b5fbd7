package dev.tableload.cli;

import dev.tableload.cli.output.Terminal;
import dev.tableload.report.RejectQuery;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "replay",
        description = "Send open rejects through the engine again, with their load's settings. Options change those.")
final class ReplayCommand extends LoadingCommand {
    @Mixin
    RejectOptions which = new RejectOptions();

    @Option(
            names = "--force",
            description = "Replay although a later upsert or replace may have made the rejects stale.")
    boolean force;

    ReplayCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() {
        RejectQuery query = which.narrowed();
        return run(
                false,
                (loader, listener) ->
                        loader.replay(query, force, settings -> LoadOptions.apply(command, settings), listener));
    }
}

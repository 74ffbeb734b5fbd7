package dev.tableload.spec;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Several loads that commit together, parents before children.
 *
 * @param database the URL that a job file names, for whoever opens the connection
 * @param migrations a folder of the user's own Flyway scripts, which run first
 * @param baseline for a schema that has tables but no Flyway history, the version that it is at; 0 runs every script
 * @param migrate another database to copy, after the scripts and before the loads. It commits by itself
 */
public record Job(
        @Nullable String database,
        @Nullable Path migrations,
        @Nullable String baseline,
        @Nullable Migration migrate,
        List<LoadSpec> loads,
        boolean dryRun) {
    public Job {
        loads = List.copyOf(loads);
        if (baseline != null && (migrations == null || !baseline.matches("\\d+([._]\\d+)*"))) {
            throw new IllegalArgumentException("baseline goes with migrations, and is a version such as 0 or 1.2");
        }
        long dry = loads.stream().filter(load -> load.writing().dryRun()).count();
        if (loads.size() > 1
                && ((dry > 0 && dry < loads.size())
                        || loads.stream().anyMatch(load -> load.writing().resumable()))) {
            throw new IllegalArgumentException(
                    "a job's loads commit together, so one of them cannot be resumable or a dry run");
        }
        if (loads.stream().map(load -> load.writing().ledger()).distinct().count() > 1) {
            throw new IllegalArgumentException(
                    "a job's loads commit together, so all of them use the ledger or none does");
        }
        List<RejectsOutput> outputs = loads.stream()
                .flatMap(load -> Stream.ofNullable(load.writing().rejectsOutput()))
                .toList();
        if (Set.copyOf(outputs).size() < outputs.size()) {
            throw new IllegalArgumentException(
                    "two loads would write their rejects to one file; give each a rejectsFile of its own");
        }
        dryRun |= dry > 0;
        if (dryRun && migrate != null) {
            throw new IllegalArgumentException(
                    "a job that migrates cannot be a dry run; see what it would do with \"tableload migrate JOB --plan\"");
        }
    }

    public static Job of(LoadSpec... loads) {
        return new Job(null, null, null, null, List.of(loads), false);
    }

    public Job asDryRun() {
        return new Job(database, migrations, baseline, migrate, loads, true);
    }

    /** Its Flyway scripts alone. */
    public Job onlyScripts() {
        return new Job(database, migrations, baseline, null, List.of(), dryRun);
    }

    public Job onlyLoads() {
        return new Job(database, null, null, null, loads, dryRun);
    }

    /** Leaves out the URL, which may hold a password. */
    @Override
    public String toString() {
        return "Job" + loads;
    }
}

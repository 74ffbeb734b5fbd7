package dev.tableload.benchmark;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Contenders that are timed in turns on one task.
 *
 * @param contenders ours first, then the peer that ratios refer to, then any others
 * @param target the least ratio of the peer's time to ours, or 0
 */
record Race(double target, List<Contender> contenders) {
    /** Work that may fail in any way. */
    interface Action {
        void run() throws Exception;
    }

    /**
     * One way to do the task.
     *
     * @param before makes the tables anew; not timed
     * @param check throws unless the answer is right; not timed
     * @param once for those too slow to repeat
     */
    record Contender(String name, Action before, Action timed, Action check, boolean once) {}

    private double firstRound(Map<String, List<Double>> times) {
        return contenders.stream()
                .filter(contender -> !contender.once)
                .mapToDouble(
                        contender -> requireNonNull(times.get(contender.name)).get(0))
                .sum();
    }

    /** The median seconds of each contender. A race whose first round takes {@code patience} seconds has only that one. */
    Map<String, Double> run(int runs, int patience) throws Exception {
        Map<String, List<Double>> times = new LinkedHashMap<>();
        for (int run = 0; run < runs && (run != 1 || firstRound(times) < patience); run++) {
            for (Contender contender : contenders) {
                if (run == 0 || !contender.once) {
                    contender.before.run();
                    long start = System.nanoTime();
                    contender.timed.run();
                    times.computeIfAbsent(contender.name, name -> new ArrayList<>())
                            .add((System.nanoTime() - start) / 1e9);
                    contender.check.run();
                }
            }
        }
        Map<String, Double> medians = new LinkedHashMap<>();
        times.forEach((name, all) ->
                medians.put(name, all.stream().sorted().toList().get((all.size() - 1) / 2)));
        return medians;
    }
}

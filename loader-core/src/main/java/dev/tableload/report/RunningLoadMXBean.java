package dev.tableload.report;

import java.util.List;

/** A load in progress, registered under {@code dev.tableload:type=Load}. */
public interface RunningLoadMXBean {
    String getTable();

    Counts getCounts();

    List<StepCounts> getSteps();

    /** How many rows reached a step, and how many of them it set aside. */
    record StepCounts(String step, long seen, long setAside) {}
}

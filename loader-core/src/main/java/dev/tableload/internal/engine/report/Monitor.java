package dev.tableload.internal.engine.report;

import dev.tableload.internal.plan.CountedStage;
import dev.tableload.internal.plan.PlannedSource;
import dev.tableload.report.Counts;
import dev.tableload.report.RunningLoadMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.MBeanServerFactory;
import javax.management.ObjectName;
import org.jspecify.annotations.Nullable;

/** Shows a running load over JMX. */
public final class Monitor implements RunningLoadMXBean, AutoCloseable {
    private static final AtomicLong NUMBERS = new AtomicLong();

    private final String table;
    private volatile List<PlannedSource> sources = List.of();
    private volatile Counts counts = Counts.NONE;
    private @Nullable ObjectName name;

    public Monitor(String table) {
        this.table = table;
    }

    /** Starting JMX takes longer than a small load, so this registers only once a client or the application has started it. */
    public void show(Counts now, List<PlannedSource> planned) {
        sources = planned;
        counts = now;
        if (name == null && !MBeanServerFactory.findMBeanServer(null).isEmpty()) {
            try {
                name = new ObjectName("dev.tableload:type=Load,table=" + ObjectName.quote(table) + ",number="
                        + NUMBERS.incrementAndGet());
                server().registerMBean(this, name);
            } catch (JMException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    private static MBeanServer server() {
        return ManagementFactory.getPlatformMBeanServer();
    }

    @Override
    public String getTable() {
        return table;
    }

    @Override
    public Counts getCounts() {
        return counts;
    }

    @Override
    public List<StepCounts> getSteps() {
        List<List<CountedStage>> plans =
                sources.stream().map(source -> source.plan.steps()).distinct().toList();
        return IntStream.range(0, plans.get(0).size())
                .mapToObj(place -> new StepCounts(
                        plans.get(0).get(place).label(),
                        plans.stream()
                                .mapToLong(steps -> steps.get(place).seen().sum())
                                .sum(),
                        plans.stream()
                                .mapToLong(steps -> steps.get(place).setAside().sum())
                                .sum()))
                .toList();
    }

    @Override
    public void close() {
        try {
            if (name != null) {
                server().unregisterMBean(name);
            }
        } catch (JMException e) {
            throw new IllegalStateException(e);
        }
    }
}

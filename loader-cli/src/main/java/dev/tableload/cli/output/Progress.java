package dev.tableload.cli.output;

import dev.tableload.report.Counts;
import java.time.Duration;
import me.tongfei.progressbar.ConsoleProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** A bar with the rate and the time left, on a terminal, for a load that takes long enough to need one. */
public final class Progress extends ProgressDisplay implements AutoCloseable {
    private static final long DELAY_NANOS = 400_000_000;

    private @Nullable ProgressBar bar;
    private String table = "";
    private long start;

    public Progress(Terminal terminal) {
        super(terminal);
    }

    @Override
    public void progress(String current, Counts counts, double done) {
        if (!current.equals(table)) {
            close();
            table = current;
            start = System.nanoTime();
        }
        long elapsed = System.nanoTime() - start;
        if (terminal.interactive() && elapsed > DELAY_NANOS) {
            if (bar == null) {
                bar = new ProgressBarBuilder()
                        .setTaskName(Terminal.safe(table))
                        .setInitialMax(100)
                        .startsFrom((long) (done * 100), Duration.ofNanos(elapsed))
                        .setUpdateIntervalMillis(200)
                        .continuousUpdate()
                        .setStyle(ProgressBarStyle.ASCII)
                        .setConsumer(new ConsoleProgressBarConsumer(System.err, 120))
                        .clearDisplayOnFinish()
                        .build();
            }
            bar.stepTo((long) (done * 100));
            bar.setExtraMessage(Terminal.count((long) (counts.read() * 1e9 / elapsed)) + " rows/s"
                    + (counts.rejected() == 0 ? "" : ", " + Terminal.count(counts.rejected()) + " bad"));
        }
    }

    @Override
    public void close() {
        show("");
        if (bar != null) {
            bar.close();
        }
        bar = null;
    }
}

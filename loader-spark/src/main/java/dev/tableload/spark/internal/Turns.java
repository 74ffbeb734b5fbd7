package dev.tableload.spark.internal;

import dev.tableload.internal.parts.Part;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.rpc.RpcCallContext;
import org.apache.spark.rpc.RpcEndpoint;
import org.apache.spark.rpc.RpcEndpointRef;
import org.apache.spark.rpc.RpcEnv;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.util.RpcUtils;
import scala.PartialFunction;
import scala.reflect.ClassTag;
import scala.runtime.AbstractPartialFunction;
import scala.runtime.BoxedUnit;

/**
 * Says, on Spark's driver, which tasks may connect. Tasks ask through Spark's own channel: asking the database would take a
 * connection, and fewer partitions would take a shuffle.
 */
final class Turns extends SparkListener implements RpcEndpoint, AutoCloseable {
    // A request is a task's id and one of these, in an array: Spark's channel cannot load this jar's classes.
    private static final long TAKE = 0;
    private static final long TAKE_ALONE = 1;
    private static final long GIVE_BACK = 2;

    private final SparkContext spark;
    private final String address = "tableload-" + UUID.randomUUID();
    private final RpcEndpointRef endpoint;
    private final Set<Long> holders = new HashSet<>();
    /** A request may arrive after the news that its task is lost. */
    private final Set<Long> lost = new HashSet<>();

    private int most;

    Turns(SparkContext spark, int most) {
        this.spark = spark;
        this.most = most;
        spark.addSparkListener(this);
        this.endpoint = spark.env().rpcEnv().setupEndpoint(address, this);
    }

    String address() {
        return address;
    }

    private synchronized boolean answer(long task, long request) {
        if (request == GIVE_BACK) {
            return holders.remove(task);
        }
        // Parts that have met on a key are likely to meet on more, so the rest write one after the other.
        most = request == TAKE_ALONE ? 1 : most;
        return holders.size() < most && !lost.contains(task) && holders.add(task);
    }

    @Override
    public synchronized void onTaskEnd(SparkListenerTaskEnd end) {
        if (!end.taskInfo().successful()) {
            lost.add(end.taskInfo().taskId());
            holders.remove(end.taskInfo().taskId());
        }
    }

    @Override
    public RpcEnv rpcEnv() {
        return spark.env().rpcEnv();
    }

    @Override
    public PartialFunction<Object, BoxedUnit> receiveAndReply(RpcCallContext caller) {
        return new AbstractPartialFunction<>() {
            @Override
            public boolean isDefinedAt(Object message) {
                return message instanceof long[];
            }

            @Override
            public BoxedUnit apply(Object message) {
                long[] request = (long[]) message;
                caller.reply(answer(request[0], request[1]));
                return BoxedUnit.UNIT;
            }
        };
    }

    @Override
    public void close() {
        spark.removeSparkListener(this);
        rpcEnv().stop(endpoint);
    }

    /** A task's side. */
    static final class Client implements Part.Turn {
        private final RpcEndpointRef driver;
        private final long task;
        private final TaskContext context;

        Client(String address, long task, TaskContext context) {
            this.driver = RpcUtils.makeDriverRef(
                    address, SparkEnv.get().conf(), SparkEnv.get().rpcEnv());
            this.task = task;
            this.context = context;
        }

        @Override
        public void take(boolean clash) {
            while (!ask(clash ? TAKE_ALONE : TAKE)) {
                context.killTaskIfInterrupted();
                LockSupport.parkNanos(25_000_000);
            }
        }

        @Override
        public void giveBack() {
            ask(GIVE_BACK);
        }

        private boolean ask(long request) {
            return driver.<Boolean>askSync(new long[] {task, request}, ClassTag.apply(Boolean.class));
        }
    }
}

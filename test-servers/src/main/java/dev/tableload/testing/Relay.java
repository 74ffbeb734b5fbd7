package dev.tableload.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;

/** Stands between a client and a server on this machine, to delay what passes or to cut the line at a chosen moment. */
public final class Relay implements AutoCloseable {
    private record Packet(byte[] bytes, long due) {}

    private final ServerSocket listener;
    private final int serverPort;
    private final long delayNanos;
    private volatile Predicate<String> cutAfter = text -> false;

    public Relay(int serverPort, Duration roundTrip) {
        try {
            this.listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        this.serverPort = serverPort;
        this.delayNanos = roundTrip.toNanos() / 2;
        start(() -> {
            while (true) {
                join(listener.accept());
            }
        });
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** The server still gets a request that this accepts, but the client never hears the answer. */
    public void cutAfter(Predicate<String> request) {
        this.cutAfter = request;
    }

    private void join(Socket client) throws IOException {
        Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort);
        client.setTcpNoDelay(true);
        server.setTcpNoDelay(true);
        carry(client, server, true);
        carry(server, client, false);
    }

    private void carry(Socket from, Socket to, boolean requests) {
        BlockingQueue<Packet> line = new LinkedBlockingQueue<>(128);
        start(() -> {
            try {
                byte[] buffer = new byte[1 << 16];
                for (int count; (count = from.getInputStream().read(buffer)) > 0; ) {
                    if (requests && count < 2000 && cutAfter.test(new String(buffer, 0, count, ISO_8859_1))) {
                        from.close();
                    }
                    line.put(new Packet(Arrays.copyOf(buffer, count), System.nanoTime() + delayNanos));
                }
            } finally {
                line.put(new Packet(new byte[0], System.nanoTime() + delayNanos + 50_000_000));
            }
            return true;
        });
        start(() -> {
            try (to) {
                for (Packet packet = line.take(); ; packet = line.take()) {
                    while (System.nanoTime() < packet.due) {
                        LockSupport.parkNanos(packet.due - System.nanoTime());
                    }
                    if (packet.bytes.length == 0) {
                        return true;
                    }
                    to.getOutputStream().write(packet.bytes);
                }
            }
        });
    }

    /** Each thread ends with the exception of a closed socket. */
    private static void start(Callable<Boolean> work) {
        Thread thread = new Thread(new FutureTask<>(work));
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}

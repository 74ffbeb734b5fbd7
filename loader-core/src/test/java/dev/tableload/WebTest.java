package dev.tableload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.tableload.internal.source.remote.Downloads;
import dev.tableload.internal.source.remote.HttpStore;
import dev.tableload.report.LoadListener;
import dev.tableload.report.LoadReport;
import dev.tableload.row.Reject;
import dev.tableload.spec.LoadSpec;
import dev.tableload.spec.Source;
import dev.tableload.spi.Store;
import dev.tableload.testing.Vendor;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files on the web, from a server of the test's own. */
class WebTest extends OnDatabase {
    private static final byte[] BODY = "id\n1\n2\n".getBytes(UTF_8);

    private final List<String> requests = new CopyOnWriteArrayList<>();
    private HttpServer server;

    @Override
    Vendor vendor() {
        return Vendor.H2;
    }

    @BeforeEach
    void serve() throws IOException {
        sql("CREATE TABLE t (id int)");
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::answer);
        server.start();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    /** The path says what goes wrong. What is wrong only {@code once} is right from the second request on. */
    private void answer(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().getPath();
        requests.add(path + " " + exchange.getRequestHeaders().getFirst("Authorization"));
        String fault = path.startsWith("/once") && requests.size() > 1 ? "" : path.split("/", -1)[2];
        if (fault.matches("\\d+")) {
            exchange.getResponseHeaders().add("Location", url("/ok//t.csv").replace("127.0.0.1", "localhost"));
            exchange.sendResponseHeaders(Integer.parseInt(fault), -1);
        } else {
            exchange.sendResponseHeaders(200, fault.equals("chunked") ? 0 : BODY.length);
            exchange.getResponseBody().write(BODY, 0, fault.isEmpty() ? BODY.length : 5);
            exchange.getResponseBody().flush();
        }
        if (fault.matches("cut|chunked")) {
            throw new IOException("the server drops the connection");
        }
        if (!fault.equals("stall")) {
            exchange.close();
        }
    }

    private String url(String path) {
        return "http://ann:sesame@127.0.0.1:" + server.getAddress().getPort() + path + "?token=sesame";
    }

    private LoadSpec.Builder from(String path) {
        return LoadSpec.from(List.of(Source.of(URI.create(url(path)))));
    }

    @Test
    void aFileIsFetchedOnceLandsOnceAndKeepsItsSecrets() {
        List<Long> progress = new ArrayList<>();
        loader.load(from("/always/302/t.csv").build(), new LoadListener() {
            @Override
            public void setAside(Reject reject) {}

            @Override
            public void fetching(String source, long bytes, long size) {
                progress.add(100 * bytes / size);
            }
        });
        assertThat(requests).containsExactly("/always/302/t.csv Basic YW5uOnNlc2FtZQ==", "/ok//t.csv null");
        assertThat(progress).endsWith(100L);
        assertThat(load(from("/ok//t.csv")).outcome()).isEqualTo(LoadReport.Outcome.ALREADY_LOADED);
        assertThatThrownBy(() -> load(from("/always/404/t.csv")))
                .hasMessageContaining("404")
                .hasMessageNotContaining("sesame");
        assertThat(db.rows("SELECT * FROM tableload.loads").toString()
                        + db.rows("SELECT * FROM tableload.load_sources"))
                .contains("/always/404/t.csv")
                .doesNotContain("sesame");
        assertThat(db.rows("SELECT * FROM t")).containsExactly("1", "2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"503", "cut", "chunked"})
    void aFaultIsTriedAgainAndHalfAFileNeverLoads(String fault) {
        assertThat(load(from("/once/" + fault + "/t.csv").dryRun(true)).counts().loaded())
                .isEqualTo(2);
        assertRefused(from("/always/" + fault + "/t.csv"), "3 attempts");
        assertThat(db.rows("SELECT * FROM t")).isEmpty();
    }

    @Test
    void aStallEnds() {
        Store store = new HttpStore(Duration.ofMillis(100));
        try (Downloads downloads = new Downloads(List.of(store), LoadListener.NONE)) {
            assertThatThrownBy(() -> downloads.fetch(
                            store, new Source.FromUrl(url("/always/stall/t.csv")), folder.resolve("t.csv")))
                    .hasMessageContaining("stopped sending");
        }
    }
}

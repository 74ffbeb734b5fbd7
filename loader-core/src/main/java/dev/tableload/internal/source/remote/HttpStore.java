package dev.tableload.internal.source.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tableload.row.LoadException;
import dev.tableload.spi.Store;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/** Files on the web. The JDK's older client is used because it can give up on a body that has stalled. */
public record HttpStore(Duration patience) implements Store {
    private static final int MOST_REDIRECTS = 10;
    private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);
    private static final Set<Integer> PASSING = Set.of(408, 429, 500, 502, 503, 504);

    public HttpStore() {
        this(Duration.ofSeconds(30));
    }

    @Override
    public List<String> schemes() {
        return List.of("http", "https");
    }

    @Override
    public Download open(String url) throws IOException {
        URL first = parse(null, url);
        URL at = first;
        for (int redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
            HttpURLConnection connection = request(at, first);
            int status = status(connection);
            String location = connection.getHeaderField("Location");
            if (status == 200) {
                return new Download(
                        connection.getInputStream(),
                        connection.getContentLengthLong(),
                        "gzip".equalsIgnoreCase(connection.getContentEncoding()));
            }
            connection.disconnect();
            if (PASSING.contains(status)) {
                throw new IOException("the server answered " + status);
            }
            if (!REDIRECTS.contains(status) || location == null) {
                throw new LoadException("the server answered " + status
                        + (status == 401 || status == 403
                                ? "; check the user, the password or the token in the URL"
                                : "; check the address"));
            }
            URL next = parse(at, location);
            if (!next.getProtocol().equals("https") && !next.getProtocol().equals(at.getProtocol())) {
                throw new LoadException("the server redirects from " + at.getProtocol() + " to " + next.getProtocol()
                        + ", which is not safe; give the final address yourself");
            }
            at = next;
        }
        throw new LoadException("the server redirects more than " + MOST_REDIRECTS + " times; check the address");
    }

    /** The JDK's message would quote the URL, with its token. */
    private static URL parse(@Nullable URL base, String text) {
        try {
            URL url = new URL(
                    base,
                    Pattern.compile("[^!-~]+")
                            .matcher(text)
                            .replaceAll(
                                    odd -> URLEncoder.encode(odd.group(), UTF_8).replace("+", "%20")));
            if (url.getHost().isEmpty() && url.getProtocol().startsWith("http")) {
                throw new MalformedURLException();
            }
            return url;
        } catch (MalformedURLException e) {
            throw new LoadException(
                    "the address is not a valid URL; write a special character in a password as %40 and the like");
        }
    }

    /** A password goes only to the server that it was written for. */
    private HttpURLConnection request(URL url, URL first) throws IOException {
        HttpURLConnection connection = (HttpURLConnection) url.openConnection();
        connection.setInstanceFollowRedirects(false);
        connection.setConnectTimeout((int) patience.toMillis());
        connection.setReadTimeout((int) patience.toMillis());
        connection.setRequestProperty("Accept", "*/*");
        connection.setRequestProperty("User-Agent", "tableload");
        if (first.getUserInfo() != null
                && url.getHost().equalsIgnoreCase(first.getHost())
                && url.getPort() == first.getPort()) {
            String credentials = URLDecoder.decode(
                    first.getUserInfo().replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
            connection.setRequestProperty(
                    "Authorization",
                    "Basic "
                            + Base64.getEncoder()
                                    .encodeToString((credentials.contains(":") ? credentials : credentials + ":")
                                            .getBytes(UTF_8)));
        }
        return connection;
    }

    private static int status(HttpURLConnection connection) throws IOException {
        try {
            return connection.getResponseCode();
        } catch (UnknownHostException e) {
            throw new LoadException("there is no such host; check the address", e);
        } catch (SSLHandshakeException e) {
            throw new LoadException(
                    "no secure connection could be made (" + e.getMessage()
                            + "); if the server's certificate is right, add it to Java's trust store",
                    e);
        }
    }
}

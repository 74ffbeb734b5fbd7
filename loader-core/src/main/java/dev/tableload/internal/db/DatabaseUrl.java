package dev.tableload.internal.db;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tableload.row.LoadException;
import java.net.URL;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A JDBC URL, or a {@code postgresql://user:password@host/db} one turned into that.
 *
 * @param credentials the user and password that stood before the host
 */
record DatabaseUrl(String vendor, String jdbc, Map<String, String> credentials) {
    private static final Pattern URL = Pattern.compile(
            "(?s)(jdbc:)?([a-zA-Z][a-zA-Z0-9]*):(?://(?:([^:@/?;]*)(?::(.*))?@(?=[^@?;&=]*(?:[?;].*)?$))?)?(.*)");
    private static final Pattern PASSWORD = Pattern.compile("(?i)password=([^&;]+)");

    static DatabaseUrl parse(String text) {
        Matcher parts = URL.matcher(text);
        boolean slashes = parts.matches() && text.startsWith("//", parts.end(2) + 1);
        if (!parts.matches() || (parts.group(1) == null && !slashes)) {
            throw new LoadException(
                    "the database URL is not understood; write it as postgresql://user@host:5432/db, jdbc:mariadb://host/db or jdbc:h2:./file");
        }
        String vendor = parts.group(2).equals("postgres") ? "postgresql" : parts.group(2);
        // In host:5432/db?user=a@b, what looks like a user and a password is a host and a port.
        boolean userInfo = parts.group(3) != null
                && (parts.group(4) == null || !parts.group(4).matches("(?s)\\d+/[^?;]*[?;].*=.*"));
        Map<String, String> credentials = new HashMap<>();
        if (userInfo) {
            credentials.put("user", decode(parts.group(3)));
            if (parts.group(4) != null) {
                credentials.put("password", decode(parts.group(4)));
            }
        }
        String rest = userInfo ? "//" + parts.group(5) : text.substring(parts.end(2) + 1);
        return new DatabaseUrl(
                vendor,
                "jdbc:" + vendor + ":"
                        + (rest.matches("//[^/?]*(\\?.*)?") ? rest.replaceFirst("(\\?|$)", "/$1") : rest),
                credentials);
    }

    private static String decode(String text) {
        try {
            return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException e) {
            return text;
        }
    }

    boolean sets(String key) {
        return Pattern.compile("(?i)[?&;]" + key + "=").matcher(jdbc).find();
    }

    /** Safe to print. */
    String name() {
        return jdbc.substring("jdbc:".length()).replaceFirst("(?s)[?;&].*", "");
    }

    /** A driver's message without the URL's options and without any password. */
    String hide(String message, @Nullable String password) {
        String hidden = message.replace(jdbc, name());
        for (Matcher found = PASSWORD.matcher(jdbc); found.find(); ) {
            hidden = hidden.replace(found.group(), "password=***");
        }
        return password == null || password.length() < 4 ? hidden : hidden.replace(":" + password + "@", ":***@");
    }

    @Override
    public String toString() {
        return name();
    }
}

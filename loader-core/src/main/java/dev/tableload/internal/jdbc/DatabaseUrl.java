package dev.tableload.internal.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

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
 * @param plain whether it was written without {@code jdbc:}, as the database's own clients take it
 * @param credentials the user and password that stood before the host
 */
public record DatabaseUrl(String vendor, String jdbc, boolean plain, Map<String, String> credentials) {
    /** The scheme, what stands before the options, and the options. */
    private static final Pattern URL = Pattern.compile("(?s)(jdbc:)?([a-zA-Z][\\w-]*):(.*?)([?;][\\w.]+=.*)?");

    private static final Pattern PASSWORD = Pattern.compile("(?i)(?:password|pwd)=([^&;]+)");

    public static DatabaseUrl parse(String text) {
        Matcher parts = URL.matcher(text);
        boolean slashes = parts.matches() && text.startsWith("//", parts.end(2) + 1);
        if (!parts.matches() || (parts.group(1) == null && !slashes)) {
            throw new LoadException(
                    "the database URL is not understood; write it as postgresql://user@host:5432/db, mysql://user@host/db, jdbc:sqlite:FILE, or as another JDBC URL");
        }
        String vendor = parts.group(2).equals("postgres") ? "postgresql" : parts.group(2);
        String place = parts.group(3);
        int at = slashes ? place.lastIndexOf('@') : -1;
        Map<String, String> credentials = new HashMap<>();
        if (at >= 0) {
            String[] user = place.substring(2, at).split(":", 2);
            credentials.put("user", decode(user[0]));
            if (user.length > 1) {
                credentials.put("password", decode(user[1]));
            }
        }
        String rest = (at < 0 ? place : "//" + place.substring(at + 1)) + requireNonNullElse(parts.group(4), "");
        return new DatabaseUrl(
                vendor,
                "jdbc:" + vendor + ":"
                        + (rest.matches("//[^/?;]*(\\?.*)?") ? rest.replaceFirst("(\\?|$)", "/$1") : rest),
                parts.group(1) == null,
                credentials);
    }

    public static String decode(String text) {
        try {
            return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException e) {
            return text;
        }
    }

    public boolean sets(String key) {
        return Pattern.compile("(?i)[?&;]" + key + "=").matcher(jdbc).find();
    }

    /** Safe to print. */
    public String name() {
        return jdbc.substring("jdbc:".length())
                .replaceFirst("(?s)[?;&].*|:\\w+=.*", "")
                .replaceFirst("[^:/]+/[^/]*@", "@");
    }

    /** A driver's message without the URL's options and without any password. */
    public String hide(String message, @Nullable String password) {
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

package dev.tableload.internal.text;

import static java.util.stream.Collectors.joining;

import dev.tableload.row.LoadException;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** How a name that a person wrote is matched to the names that exist. */
public final class Names {
    private Names() {}

    /** A name without case, spaces and punctuation. One that is all punctuation stays as it is. */
    public static String fold(String name) {
        StringBuilder folded = new StringBuilder();
        String composed = name.chars().allMatch(c -> c < 128) ? name : Normalizer.normalize(name, Normalizer.Form.NFKC);
        for (int i = 0; i < composed.length(); ) {
            int c = composed.codePointAt(i);
            if (Character.isLetterOrDigit(c)
                    || Character.getType(c) == Character.COMBINING_SPACING_MARK
                    || Character.getType(c) == Character.NON_SPACING_MARK) {
                folded.appendCodePoint(Character.toLowerCase(Character.toUpperCase(c)));
            }
            i += Character.charCount(c);
        }
        return folded.isEmpty() ? name : folded.toString();
    }

    /** The places of the exact matches, else of the folded ones. */
    public static List<Integer> matches(String name, List<String> known) {
        List<Integer> found = new ArrayList<>();
        String folded = known.contains(name) ? null : fold(name);
        for (int i = 0; i < known.size(); i++) {
            if (folded == null ? known.get(i).equals(name) : fold(known.get(i)).equals(folded)) {
                found.add(i);
            }
        }
        return found;
    }

    /** The place of the one match, or -1. Two candidates are an error. */
    public static int find(String name, List<String> known) {
        List<Integer> found = matches(name, known);
        if (found.size() > 1) {
            throw new LoadException("\"" + name + "\" could mean \"" + known.get(found.get(0)) + "\" or \""
                    + known.get(found.get(1)) + "\"; spell it exactly, or name the fields with --map or --fields");
        }
        return found.isEmpty() ? -1 : found.get(0);
    }

    /** The known name that this one could be a misspelling of. */
    public static Optional<String> near(String name, Collection<String> known) {
        return nearest(name, known)
                .filter(best -> distance(name, best) <= Math.max(2, fold(name).length() / 3)
                        && distance(name, best) < fold(name).length());
    }

    public static Optional<String> nearest(String name, Collection<String> known) {
        return known.stream().min(Comparator.comparingInt(other -> distance(name, other)));
    }

    /** The remedy for an unknown name: the likely one, else the choices. */
    public static String hint(String name, Collection<String> known) {
        return near(name, known)
                .map(best -> "; did you mean \"" + best + "\"?")
                .orElseGet(() -> known.isEmpty()
                        ? ""
                        : "; there are " + known.stream().limit(40).collect(joining(", "))
                                + (known.size() > 40 ? ", …" : ""));
    }

    private static int distance(String a, String b) {
        int distance = new LevenshteinDistance(64).apply(fold(a), fold(b));
        return distance < 0 ? Integer.MAX_VALUE : distance;
    }

    /** {@code AccountCreated} and {@code Account Created} give {@code account_created}. */
    public static String snakeCase(String name) {
        String snake = name.replaceAll(
                        "(?<=[\\p{Ll}\\d])(?=\\p{Lu}\\p{Ll})|(?<=\\p{Ll})(?=\\p{Lu})|(?<=\\p{Lu})(?=\\p{Lu}\\p{Ll}{2})",
                        "_")
                .replaceAll("[^\\p{L}\\p{M}\\p{N}]+", "_")
                .replaceAll("^_|_$", "")
                .toLowerCase(Locale.ROOT);
        return snake.isEmpty() ? name : snake;
    }

    /** A name that a database put into upper case reads better in lower. */
    public static String shown(String name) {
        return name.equals(name.toUpperCase(Locale.ROOT)) ? name.toLowerCase(Locale.ROOT) : name;
    }

    /** As it would be typed in a shell. */
    public static String typed(String text) {
        return text.matches("[\\w=./-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
    }
}

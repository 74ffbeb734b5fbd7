package dev.tableload.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tableload.row.Secrets;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Where a command reads and writes. Whatever it prints cannot steer the terminal. */
public final class Terminal {
    private static final Pattern UNSAFE = Pattern.compile("[\\p{Cc}\\u202A-\\u202E\\u2066-\\u2069\\u2028\\u2029]");

    private final InputStream in;
    private final PrintWriter out;
    private final PrintWriter err;
    private final Map<String, String> environment;
    private final boolean interactive;
    private volatile boolean loading;
    private volatile boolean cancelled;

    public Terminal(InputStream in, Writer out, Writer err, Map<String, String> environment, boolean interactive) {
        this.in = in;
        this.out = new PrintWriter(out);
        this.err = new PrintWriter(err, true);
        this.environment = environment;
        this.interactive = interactive;
    }

    @SuppressWarnings("SystemConsoleNull") // It is null without a terminal on the long-term releases, 17, 21 and 25.
    public static Terminal ofProcess() {
        return new Terminal(
                System.in,
                new BufferedWriter(new OutputStreamWriter(new FileOutputStream(FileDescriptor.out), UTF_8)),
                new OutputStreamWriter(System.err, UTF_8),
                System.getenv(),
                System.console() != null);
    }

    public static Terminal silent(Map<String, String> environment) {
        return new Terminal(
                InputStream.nullInputStream(), Writer.nullWriter(), Writer.nullWriter(), environment, false);
    }

    /** Control characters, line ends too, as visible escapes. */
    public static String safe(String text) {
        return UNSAFE.matcher(text).replaceAll(found -> switch (found.group()) {
            case "\n" -> "\\\\n";
            case "\r" -> "\\\\r";
            case "\t" -> "\\\\t";
            default -> "\\\\u" + HexFormat.of().toHexDigits(found.group().charAt(0));
        });
    }

    public static String withoutPasswords(String text) {
        return Secrets.hide(text).replaceAll("(://[^:/\\s]*:)[^\\s'@&;]+", "$1***");
    }

    /** Prints one line. */
    public void say(String line) {
        out.println(safe(line));
    }

    /** Prints text that has lines of its own. */
    public void sayLines(String text) {
        text.lines().forEach(this::say);
    }

    public void error(String message) {
        out.flush();
        Arrays.stream(message.split("\n", -1)).map(Terminal::safe).forEach(err::println);
    }

    public void trace(Throwable error) {
        StringWriter trace = new StringWriter();
        error.printStackTrace(new PrintWriter(trace));
        trace.toString()
                .lines()
                .forEach(line ->
                        err.println((line.startsWith("\t") ? "\t" : "") + withoutPasswords(safe(line.strip()))));
    }

    /** Asks a running load to stop; false if there is none. */
    public boolean cancel() {
        cancelled = true;
        return loading;
    }

    public boolean cancelled() {
        return cancelled;
    }

    public void startLoading() {
        loading = true;
    }

    public InputStream in() {
        return in;
    }

    public PrintWriter out() {
        return out;
    }

    public PrintWriter err() {
        return err;
    }

    public Map<String, String> environment() {
        return environment;
    }

    public boolean interactive() {
        return interactive;
    }

    public static String count(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    public static String count(long number, String noun) {
        return count(number) + " " + noun + (number == 1 ? "" : "s");
    }
}

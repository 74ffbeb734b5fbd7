package dev.tableload.internal.expr;

import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts an expression into tokens. */
final class Lexer {
    enum Kind {
        NUMBER,
        TEXT,
        NAME,
        QUOTED_NAME,
        SYMBOL,
        END
    }

    record Token(Kind kind, String text, int position) {
        /** Whether it is one of these symbols or keywords. */
        boolean is(String... words) {
            return (kind == Kind.SYMBOL || kind == Kind.NAME)
                    && Arrays.stream(words).anyMatch(text::equalsIgnoreCase);
        }

        @Override
        public String toString() {
            return kind == Kind.END ? "the end" : "\"" + text + "\"";
        }
    }

    private static final Pattern TOKEN = Pattern.compile(
            "(?<number>(?:\\d+(?:\\.\\d+)?|\\.\\d+)(?:[eE][-+]?\\d{1,3})?(?![\\w.]))|(?<name>[\\p{L}_][\\p{L}\\p{M}\\p{N}_]*)|\\$\\{(?<quoted>[^}]+)}|==|!=|<>|<=|>=|&&|\\|\\||[-+*/%<>=!?:(),]");

    private final String text;
    private int at;
    private int start;

    Lexer(String text) {
        this.text = text;
    }

    /** Where the latest token starts. */
    int position() {
        return start;
    }

    Token next() {
        while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
            at++;
        }
        start = at;
        if (at == text.length()) {
            return new Token(Kind.END, "", at);
        }
        if (text.charAt(at) == '\'' || text.charAt(at) == '"') {
            return quoted(text.charAt(at++));
        }
        Matcher token = TOKEN.matcher(text).region(at, text.length());
        if (!token.lookingAt()) {
            throw new RowFailure("cannot read \"" + text.substring(at).split("\\s", 2)[0] + "\"");
        }
        at = token.end();
        if (token.group("quoted") != null) {
            return new Token(Kind.QUOTED_NAME, token.group("quoted"), start);
        }
        return new Token(
                token.group("number") != null ? Kind.NUMBER : token.group("name") != null ? Kind.NAME : Kind.SYMBOL,
                token.group(),
                start);
    }

    /** A quote inside is doubled, as in SQL. A backslash is itself, so regular expressions need no escaping. */
    private Token quoted(char quote) {
        StringBuilder value = new StringBuilder();
        while (at < text.length()) {
            char c = text.charAt(at++);
            if (c == quote && (at == text.length() || text.charAt(at) != quote)) {
                return new Token(Kind.TEXT, value.toString(), start);
            }
            at += c == quote ? 1 : 0;
            value.append(c);
        }
        throw new RowFailure("the quote is not closed");
    }
}

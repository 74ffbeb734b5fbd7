package dev.tableload.internal.expr;

import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** A user's regular expression, with a bound on its work so that no value can make a load hang. */
public final class Regex {
    private final Pattern pattern;

    public Regex(String expression) {
        try {
            this.pattern = Pattern.compile(expression);
        } catch (PatternSyntaxException e) {
            throw new RowFailure("\"" + expression + "\" is not a regular expression: " + e.getDescription());
        }
    }

    /** Whether the whole text matches. */
    public boolean matches(String text) {
        try {
            return pattern.matcher(new Metered(text)).matches();
        } catch (StackOverflowError e) {
            throw tooHard();
        }
    }

    private static RowFailure tooHard() {
        return new RowFailure("the regular expression takes too long on this value; simplify it");
    }

    private static final class Metered implements CharSequence {
        private final String text;
        private long stepsLeft;

        Metered(String text) {
            this.text = text;
            this.stepsLeft = 100_000 + 1000L * text.length();
        }

        @Override
        public char charAt(int index) {
            if (--stepsLeft < 0) {
                throw tooHard();
            }
            return text.charAt(index);
        }

        @Override
        public int length() {
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.subSequence(start, end);
        }

        @Override
        public String toString() {
            return text;
        }
    }
}

package dev.tableload.internal.convert.pattern;

import dev.tableload.internal.batch.Vector;
import dev.tableload.internal.convert.Converter;
import dev.tableload.internal.convert.Flaw;
import dev.tableload.internal.convert.Spelling;
import dev.tableload.internal.convert.StoredForm;
import dev.tableload.row.LoadException;
import dev.tableload.schema.DataType;
import dev.tableload.schema.FieldType;
import java.math.BigDecimal;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.time.DateTimeException;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Converters for a column whose spelling the user gave. They only unwrap a value; its type's own converter judges it. */
public final class Patterns {

    private Patterns() {}

    /** A converter for a field, whose values from now on count as proof of the source's spelling. */
    public static Converter forField(
            int field, String column, DataType type, StoredForm form, @Nullable String pattern, Spelling spelling) {
        FieldType kind = type.kind();
        if (pattern == null) {
            form.witness(spelling, field, column, type);
            return form.converter(type, spelling);
        }
        Converter plain = form.converter(type, spelling.plain());
        try {
            if (kind.isNumber()) {
                Affixes affixes = new Affixes(pattern, plain, spelling);
                spelling.witness(
                        field,
                        column,
                        affixes.shift > 0 ? DataType.of(FieldType.BIG_DECIMAL) : type,
                        text -> Stream.ofNullable(affixes.unwrap(text)).toList());
                return affixes;
            }
            if (kind == FieldType.BOOLEAN) {
                return new Words(pattern, plain);
            }
            if (kind.hasDate() || kind.hasTime()) {
                return EpochConverter.isPattern(pattern)
                        ? new EpochConverter(pattern, plain)
                        : new Dated(pattern, plain, spelling);
            }
        } catch (IllegalArgumentException e) {
            throw new LoadException(column + ": the pattern \"" + pattern + "\" is wrong: " + e.getMessage(), e);
        }
        throw new LoadException(
                column + " is " + type
                        + ", and --pattern is for numbers, dates, times and booleans; to test text, give --check \"matches(...)\"");
    }

    private abstract static class Stated extends Converter {
        @Override
        protected final boolean hasPattern() {
            return true;
        }
    }

    /** A boolean's two words, in any letter case. */
    private static final class Words extends Stated {
        private final List<String> words;
        private final Converter plain;

        Words(String pattern, Converter plain) {
            this.words =
                    Arrays.stream(pattern.split(";", -1)).map(String::strip).toList();
            this.plain = plain;
            if (words.size() != 2 || words.contains("") || words.get(0).equalsIgnoreCase(words.get(1))) {
                throw new IllegalArgumentException("give the word for true, a semicolon and the word for false");
            }
        }

        @Override
        public @Nullable Flaw parse(byte[] text, int from, int to, Vector out, int row) {
            String word = string(text, from, to);
            return words.stream().anyMatch(word::equalsIgnoreCase)
                    ? plain.put(word.equalsIgnoreCase(words.get(0)), out, row)
                    : Flaw.invalid("is neither " + words.get(0) + " nor " + words.get(1));
        }
    }

    private static final class Dated extends Stated {
        private final DatePattern pattern;
        private final Converter plain;
        private final Flaw mismatch;

        Dated(String pattern, Converter plain, Spelling spelling) {
            this.pattern = new DatePattern(pattern, spelling.yearFrom(), spelling.zone(), spelling.locale());
            this.plain = plain;
            this.mismatch = Flaw.invalid("does not fit the pattern " + pattern);
        }

        @Override
        public @Nullable Flaw parse(byte[] text, int from, int to, Vector out, int row) {
            try {
                return plain.put(pattern.parse(string(text, from, to)), out, row);
            } catch (DateTimeParseException e) {
                return e.getCause() == null
                        ? mismatch
                        : mismatch.because(String.valueOf(e.getCause().getMessage()));
            } catch (DateTimeException e) {
                return mismatch.because(String.valueOf(e.getMessage()));
            }
        }
    }

    /** Only the signs around a number come from the pattern, because {@link DecimalFormat} would read 12,5 as 125. */
    private static final class Affixes extends Stated {
        private final List<String> signs;
        private final int shift;
        private final Spelling spelling;
        private final Converter plain;
        private final Flaw mismatch;

        Affixes(String pattern, Converter plain, Spelling spelling) {
            DecimalFormat format = new DecimalFormat(pattern, DecimalFormatSymbols.getInstance(Locale.ROOT));
            this.signs = Stream.of(
                            format.getNegativePrefix(),
                            format.getNegativeSuffix(),
                            format.getPositivePrefix(),
                            format.getPositiveSuffix())
                    .map(Affixes::stripped)
                    .toList();
            this.shift = String.valueOf(format.getMultiplier()).length() - 1;
            this.spelling = spelling;
            this.plain = plain;
            this.mismatch = Flaw.invalid("does not fit the pattern " + pattern);
        }

        private static String stripped(String text) {
            return text.replace('\u00A0', ' ').strip();
        }

        /** The number inside, with a minus if the signs say so. A bare number is taken as it is, unless it could be a share. */
        @Nullable
        String unwrap(String text) {
            for (int i = 0; i < signs.size(); i += 2) {
                String prefix = signs.get(i);
                String suffix = signs.get(i + 1);
                if (text.length() > prefix.length() + suffix.length()
                        && text.startsWith(prefix)
                        && text.endsWith(suffix)) {
                    return (i == 0 ? "-" : "")
                            + stripped(text.substring(prefix.length(), text.length() - suffix.length()));
                }
            }
            return shift == 0 ? text : null;
        }

        @Override
        public @Nullable Flaw parse(byte[] text, int from, int to, Vector out, int row) {
            String inside = unwrap(string(text, from, to));
            String number = inside == null ? null : spelling.plainNumber(inside);
            return number == null ? mismatch : plain.put(new BigDecimal(number).scaleByPowerOfTen(-shift), out, row);
        }
    }
}

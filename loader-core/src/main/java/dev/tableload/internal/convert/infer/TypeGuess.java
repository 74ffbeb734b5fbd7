package dev.tableload.internal.convert.infer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tableload.internal.batch.Cell;
import dev.tableload.internal.batch.Vector;
import dev.tableload.internal.convert.Converter;
import dev.tableload.internal.convert.FieldReader;
import dev.tableload.internal.convert.Moment;
import dev.tableload.internal.convert.Numbers;
import dev.tableload.internal.convert.Spelling;
import dev.tableload.internal.convert.SpellingVote;
import dev.tableload.internal.convert.local.Amount;
import dev.tableload.internal.convert.local.Markers;
import dev.tableload.internal.convert.local.Respelling;
import dev.tableload.schema.DataType;
import dev.tableload.schema.FieldType;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one field's values have in common, gathered to choose the narrowest type that loses nothing. */
final class TypeGuess {
    private enum Form {
        BOOLEAN,
        NUMBER,
        DATE,
        TIME,
        UUID,
        JSON,
        TEXT
    }

    /** The digits that numbers need under one decimal mark. */
    private static final class Digits {
        long misfits;
        int whole;
        int scale;
        boolean beyondInt;
        boolean beyondLong;
    }

    final String header;
    private int usualDigits = 18;
    private final boolean shortYears;
    private final boolean expectsCommas;
    private final long[] counts = new long[Form.values().length];
    private final Digits[] digits = {new Digits(), new Digits()};
    private final Map<String, Long> strays = new LinkedHashMap<>();
    private final Vector uuid = Vector.single(DataType.of(FieldType.UUID));
    private final Converter uuids = Converter.of(uuid.type, Spelling.usual());
    private final Moment moment = new Moment();
    private boolean code;
    private boolean notOnlyNo;
    private boolean exponent;
    private boolean timed;
    private boolean zoned;
    private boolean unzoned;
    private boolean manyStrays;
    private long lastStrayLine;
    private SpellingVote.@Nullable Sample firstUnclearComma;
    private long line;
    private final Respelling respelling;
    private final Set<String> currencies = new HashSet<>();
    private final Map<String, Long> markers = new LinkedHashMap<>();
    private long bracketed;

    TypeGuess(String header, boolean shortYears, boolean expectsCommas, Respelling respelling) {
        this.respelling = respelling;
        this.expectsCommas = expectsCommas;
        this.header = header;
        this.shortYears = shortYears;
    }

    void add(byte[] text, long cell, long line) {
        int from = Cell.from(cell);
        int to = Cell.to(cell);
        while (from < to && text[from] == ' ') {
            from++;
        }
        while (from < to && text[to - 1] == ' ') {
            to--;
        }
        if (from == to || manyStrays) {
            return;
        }
        this.line = line;
        Form form = form(text, from, to, cell);
        if (form == Form.TEXT) {
            String written = Respelling.withPlainSpaces(Converter.string(text, from, to));
            if (written.isEmpty() || Markers.USUAL.contains(written)) {
                markers.putIfAbsent(written, line);
                return;
            }
            form = Cell.is(cell, Cell.TYPED | Cell.ERROR) ? form : respelled(written, cell);
        }
        counts[form.ordinal()]++;
        if (form == Form.TEXT) {
            lastStrayLine = line;
            strays.putIfAbsent(Converter.string(text, from, Math.min(to, from + 40)), line);
            manyStrays = strays.size() > 3;
        }
    }

    private Form form(byte[] text, int from, int to, long cell) {
        if (Cell.is(cell, Cell.TYPED) && (text[from] == '{' || text[from] == '[')) {
            return Form.JSON;
        }
        boolean string = Cell.is(cell, Cell.JSON_STRING);
        if (to - from >= 32 && uuids.parse(text, from, to, uuid, 0) == null && to - from == 36) {
            return Form.UUID;
        }
        if (!string
                && text[from] <= '9'
                && Numbers.simpleMark(text, from, to) >= 0
                && addNumber(text, from, to, cell)) {
            return Form.NUMBER;
        }
        if (to - from <= 5
                && !string
                && Stream.of("true", "false", "yes", "no").anyMatch(word -> Converter.is(word, text, from, to))) {
            notOnlyNo |= to - from != 2;
            return Form.BOOLEAN;
        }
        if (moment.read(text, from, to)
                && (moment.hasTime || to - from != 8 || Numbers.simpleMark(text, from, to) < 0)
                && isPlausible()) {
            timed |= moment.hasDate && moment.hasTime;
            zoned |= moment.offsetSeconds != Moment.NO_OFFSET;
            unzoned |= moment.offsetSeconds == Moment.NO_OFFSET;
            return moment.hasDate ? Form.DATE : Form.TIME;
        }
        return !string && text[from] <= '9' && addNumber(text, from, to, cell) ? Form.NUMBER : Form.TEXT;
    }

    /** What a value is once it has been given the second chance that a load would give it. */
    private Form respelled(String written, long cell) {
        Amount amount = Amount.of(written);
        byte[] text =
                (amount != null ? amount.number() : respelling.date(written).text()).getBytes(UTF_8);
        Form form = text.length == 0 ? Form.TEXT : form(text, 0, text.length, cell);
        if (amount != null && form == Form.NUMBER) {
            bracketed += amount.sign().isEmpty() ? 1 : 0;
            currencies.addAll(amount.sign().isEmpty() || currencies.size() > 1 ? Set.of() : Set.of(amount.sign()));
        }
        return form == Form.NUMBER || (amount == null && (form == Form.DATE || form == Form.TIME)) ? form : Form.TEXT;
    }

    private boolean isPlausible() {
        boolean day = !moment.hasDate
                || ((shortYears || !moment.shortYear)
                        && moment.day >= 1
                        && moment.month >= 1
                        && Math.max(moment.day, moment.month) <= 31
                        && (moment.unordered != 0 ? Math.min(moment.day, moment.month) : moment.month) <= 12);
        return day
                && moment.hour < 24
                && moment.minute < 60
                && moment.second < 60
                && moment.nano % 1000 == 0
                && !moment.finerThanNano
                && (moment.hasDate || moment.offsetSeconds == Moment.NO_OFFSET);
    }

    private boolean addNumber(byte[] text, int from, int to, long cell) {
        int first = text[from] == '-' ? from + 1 : from;
        boolean leadingZero = to - first > 1 && text[first] == '0' && text[first + 1] >= '0' && text[first + 1] <= '9';
        if (to - first <= 9 && Numbers.simpleMark(text, from, to) == to) {
            code |= leadingZero;
            for (Digits own : digits) {
                own.whole = Math.max(own.whole, to - first);
            }
            return true;
        }
        String written = Converter.string(text, from, to);
        String point = Numbers.plain(written, '.');
        String comma = Cell.is(cell, Cell.TYPED) ? point : Numbers.plain(written, ',');
        if (point == null && comma == null) {
            return false;
        }
        boolean marked = written.indexOf('.') >= 0 || written.indexOf(',') >= 0;
        boolean scientific = written.indexOf('e') >= 0 || written.indexOf('E') >= 0;
        // Zeros in front, a plus and spaces are part of a code or a phone number; so is 12E3.
        code |= leadingZero
                || (!marked
                        && !Cell.is(cell, Cell.TYPED)
                        && (written.charAt(0) == '+'
                                || written.endsWith("-")
                                || written.indexOf(' ') > 0
                                || (scientific && written.lastIndexOf('-') < 1 && written.indexOf('+') < 1)));
        exponent |= scientific;
        if (firstUnclearComma == null && point != null && comma != null && written.indexOf(',') >= 0) {
            firstUnclearComma = new SpellingVote.Sample(header, line, written, DataType.of(FieldType.BIG_DECIMAL));
        }
        measure(point, digits[0]);
        measure(comma, digits[1]);
        return true;
    }

    private static void measure(@Nullable String plain, Digits digits) {
        if (plain == null) {
            digits.misfits++;
            return;
        }
        BigDecimal value = new BigDecimal(plain);
        int whole = value.precision() - value.scale();
        digits.whole = Math.max(digits.whole, whole);
        digits.scale = Math.max(digits.scale, value.scale());
        int bits =
                whole < 10 ? 0 : whole > 19 ? Long.SIZE : value.toBigInteger().bitLength();
        digits.beyondInt |= bits >= Integer.SIZE;
        digits.beyondLong |= bits >= Long.SIZE;
    }

    private long total() {
        return Arrays.stream(counts).sum();
    }

    /** The one form that all the values have, apart from text; else text. */
    private Form form() {
        List<Form> forms = Arrays.stream(Form.values())
                .filter(form -> form != Form.TEXT && counts[form.ordinal()] > 0)
                .toList();
        return forms.size() != 1
                        || (forms.get(0) == Form.NUMBER
                                && (code
                                        || hasFewCommas()
                                        || currencies.size() > 1
                                        || bracketed == counts[Form.NUMBER.ordinal()]))
                        || !takesMarkers(forms.get(0))
                ? Form.TEXT
                : forms.get(0);
    }

    private boolean takesMarkers(Form form) {
        return form == Form.NUMBER
                || form == Form.DATE
                || form == Form.TIME
                || markers.keySet().stream().allMatch("NULL"::equals);
    }

    /** The markers that are missing values because of the field's type. */
    List<String> markers() {
        return type(false).kind().isText()
                ? List.of()
                : markers.keySet().stream().filter(marker -> !marker.isEmpty()).toList();
    }

    /** Whether all that keeps the field from having a type is its value in the last of four or more rows, which may be a total. */
    boolean endsOddly(long lastLine) {
        return counts[Form.TEXT.ordinal()] == 1
                && lastStrayLine == lastLine
                && total() > 3
                && strays.keySet().stream().noneMatch(FieldReader::looksMissing);
    }

    /** Where commas are not expected as decimal marks, a few such as 2,4 among whole numbers are more likely lists. */
    private boolean hasFewCommas() {
        return !expectsCommas && digits[0].misfits > 0 && digits[0].misfits * 2 < total();
    }

    /** How many numbers speak for a decimal comma, less those that speak for a point. */
    long commaVotes() {
        return !manyStrays && form() == Form.NUMBER ? digits[0].misfits - digits[1].misfits : 0;
    }

    boolean provesMark() {
        return !manyStrays && form() == Form.NUMBER && digits[0].misfits + digits[1].misfits > 0;
    }

    /** A number such as 7,250, if the field is to be one of numbers. */
    SpellingVote.@Nullable Sample unclearComma() {
        return type(false).kind().isNumber() ? firstUnclearComma : null;
    }

    /** What to tell the user if a few values keep the field from having a type. */
    @Nullable
    String doubt(long lastLine) {
        long text = counts[Form.TEXT.ordinal()];
        boolean footer = endsOddly(lastLine);
        if (text == 0
                || form() == Form.TEXT
                || form() == Form.JSON
                || !(footer || text * 2 < total() || strays.keySet().stream().allMatch(FieldReader::looksMissing))) {
            return null;
        }
        return header + " is text; it would be " + typeOfForm(false) + ", but for "
                + strays.entrySet().stream()
                        .map(stray -> "\"" + stray.getKey() + "\" on line " + stray.getValue())
                        .collect(joining(", ", "", manyStrays ? ", and perhaps more" : ""));
    }

    /** The most digits that a new column's usual decimal keeps. */
    void keepWithin(int digits) {
        usualDigits = Math.min(18, digits);
    }

    DataType type(boolean comma) {
        if (counts[Form.JSON.ordinal()] > 0) {
            return DataType.of(FieldType.JSON);
        }
        return counts[Form.TEXT.ordinal()] > 0 ? DataType.of(FieldType.STRING) : typeOfForm(comma);
    }

    private DataType typeOfForm(boolean comma) {
        return switch (form()) {
            // NO alone may be Norway.
            case BOOLEAN -> DataType.of(notOnlyNo ? FieldType.BOOLEAN : FieldType.STRING);
            case NUMBER -> number(digits[comma ? 1 : 0]);
            case DATE ->
                DataType.of(
                        zoned && unzoned
                                ? FieldType.STRING
                                : zoned ? FieldType.INSTANT : timed ? FieldType.DATETIME : FieldType.DATE);
            case TIME -> DataType.of(FieldType.TIME);
            case UUID -> DataType.of(FieldType.UUID);
            case JSON, TEXT -> DataType.of(FieldType.STRING);
        };
    }

    private DataType number(Digits needs) {
        if (needs.misfits * 10 > total()) {
            return DataType.of(FieldType.STRING);
        }
        if (needs.scale == 0 && needs.whole <= 1000) {
            return DataType.of(
                    needs.beyondLong ? FieldType.BIG_INTEGER : needs.beyondInt ? FieldType.LONG : FieldType.INT);
        }
        int precision = Math.max(0, needs.whole) + needs.scale;
        return precision > 38 || (exponent && needs.scale > 18)
                ? DataType.of(FieldType.BIG_DECIMAL)
                : DataType.decimal(
                        precision <= usualDigits && (needs.scale < 10 || usualDigits < 18) ? usualDigits : 38,
                        needs.scale);
    }
}

package dev.tableload.internal.convert;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tableload.internal.read.Cell;
import dev.tableload.internal.read.RecordSource;
import dev.tableload.internal.read.Shape;
import dev.tableload.internal.text.Values;
import dev.tableload.schema.DataType;
import dev.tableload.schema.FieldType;
import dev.tableload.spec.Conversion;
import dev.tableload.spec.DateOrder;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** How one source spells its numbers and dates: as the user stated, or else as its own values prove. */
public final class Spelling {
    /** A field whose values count as proof; {@code unwrap} takes off a currency sign or the like. */
    private record Witness(int field, String column, DataType type, UnaryOperator<String> unwrap) {}

    private final Conversion stated;
    private final boolean round;
    private final boolean needsProof;
    private final List<Witness> witnesses = new ArrayList<>();
    private final @Nullable Poll<Character> marks;
    private final @Nullable Poll<DateOrder> orders;
    /** The mark, once it is known; 0 before. Threads may race to set it, but only to the same value. */
    private byte settledMark;

    private volatile @Nullable String assumedFor;

    /** For a source's text. */
    public Spelling(Conversion stated, RecordSource source) {
        this.stated = stated;
        this.round = stated.round();
        this.needsProof = source.shape().is(Shape.Trait.SEMICOLONS);
        this.settledMark =
                stated.decimal() == null ? 0 : (byte) stated.decimal().charValue();
        this.marks = stated.decimal() != null
                ? null
                : new Poll<>(
                        source.name(),
                        "give --decimal . or --decimal ,",
                        visitor -> scan(source, FieldType::isNumber, visitor),
                        Spelling::markProof);
        this.orders = stated.dateOrder() != null
                ? null
                : new Poll<>(
                        source.name(),
                        "give --date-order dmy or --date-order mdy",
                        visitor -> scan(source, FieldType::hasDate, visitor),
                        sample -> {
                            Moment moment = slashed(sample);
                            return moment == null ? null : proof(moment);
                        });
    }

    private Spelling(Conversion stated, boolean round) {
        this.stated = stated;
        this.round = round;
        this.needsProof = false;
        this.settledMark = '.';
        this.marks = null;
        this.orders = null;
    }

    /** For values that were never local text: literals, computed values and typed cells. */
    public static Spelling plain(Conversion stated, boolean round) {
        return new Spelling(stated, round);
    }

    public Spelling plain() {
        return plain(stated, round);
    }

    /** Counts a field's values as proof. To be called before the first row. */
    public void witness(int field, String column, DataType type, UnaryOperator<String> unwrap) {
        witnesses.add(new Witness(field, column, type, unwrap));
    }

    private void scan(RecordSource source, Predicate<FieldType> kinds, Predicate<Poll.Sample> visitor) {
        List<Witness> asked = witnesses.stream()
                .filter(witness -> kinds.test(witness.type.kind()))
                .toList();
        source.scan(records -> {
            for (int row = 0; row < records.count; row++) {
                for (int i = 0; i < asked.size() && records.widths[row] <= records.cells.length; i++) {
                    Witness witness = asked.get(i);
                    long cell = records.cells[witness.field][row];
                    if (!Cell.is(cell, Cell.TYPED)
                            && mayProve(records.bytes.array, Cell.from(cell), Cell.to(cell))
                            && !visitor.test(new Poll.Sample(
                                    witness.column,
                                    records.lines[row],
                                    witness.unwrap.apply(records.text(cell).strip()),
                                    witness.type))) {
                        return false;
                    }
                }
            }
            return true;
        });
    }

    private static boolean mayProve(byte[] text, int from, int to) {
        for (int i = from + 1; i < to; i++) {
            if (text[i] >= ',' && text[i] <= '/') {
                return true;
            }
        }
        return to - from > 1 && (text[from] == ',' || text[from] == '.');
    }

    private static @Nullable Character markProof(Poll.Sample sample) {
        String text = Numbers.withoutSuffix(sample.text());
        String point = Numbers.plain(text, '.');
        String comma = Numbers.plain(text, ',');
        String only = point == null ? comma : comma == null ? point : null;
        // 12,34 among whole numbers is a slip, and must not turn every 2,000 into 2.
        if (only == null
                || (sample.type().kind().isWhole()
                        && new BigDecimal(only).stripTrailingZeros().scale() > 0)) {
            return null;
        }
        return point == null ? ',' : '.';
    }

    private static @Nullable Moment slashed(Poll.Sample sample) {
        byte[] text = sample.text().getBytes(UTF_8);
        Moment moment = new Moment();
        return moment.read(text, 0, text.length)
                        && moment.unordered != 0
                        && moment.unordered != '.'
                        && !(moment.shortYear && moment.unordered == '-')
                ? moment
                : null;
    }

    /** The only order in which a date can be read, if there is just one. */
    static @Nullable DateOrder proof(Moment moment) {
        int small = Math.min(moment.day, moment.month);
        int large = Math.max(moment.day, moment.month);
        return small < 1 || small > 12 || large <= 12 || large > 31
                ? null
                : moment.day == large ? DateOrder.DMY : DateOrder.MDY;
    }

    boolean isSettledMark(byte mark) {
        return mark == settledMark;
    }

    /** The number in its plain spelling, or null if it is not one in this source. */
    @Nullable
    String plainNumber(String text) {
        String plain = settledMark == 0 ? null : Numbers.plain(text, (char) settledMark);
        if (plain != null || marks == null) {
            return plain;
        }
        String point = Numbers.plain(text, '.');
        String comma = Numbers.plain(text, ',');
        if (Objects.equals(point, comma)) {
            return point;
        }
        Character proven = point == null ? Character.valueOf(',') : comma == null ? Character.valueOf('.') : null;
        Character mark = marks.answer(proven);
        if (mark == null && proven != null) {
            return point == null ? comma : point;
        }
        if (mark == null && needsProof) {
            throw marks.unproven(Spelling::isAmbiguous);
        }
        if (mark == null && assumedFor == null) {
            assumedFor =
                    marks.first(Spelling::isAmbiguous).map(Poll.Sample::text).orElse(text);
        }
        settledMark = (byte) (mark == null ? '.' : mark);
        return settledMark == '.' ? point : comma;
    }

    private static boolean isAmbiguous(Poll.Sample sample) {
        return markProof(sample) == null
                && !Objects.equals(Numbers.plain(sample.text(), '.'), Numbers.plain(sample.text(), ','));
    }

    Flaw whyNotNumber(String text) {
        if (text.length() > Numbers.MAX_LENGTH) {
            return Numbers.INVALID.because("a number has at most " + Values.count(Numbers.MAX_LENGTH, "character"));
        }
        if (Numbers.plain(text, '.') != null || Numbers.plain(text, ',') != null) {
            return Numbers.INVALID.because("the decimal mark here is a " + (settledMark == ',' ? "comma" : "point"));
        }
        return text.chars().anyMatch(c -> c == '%' || c == '(' || Character.getType(c) == Character.CURRENCY_SYMBOL)
                ? Numbers.INVALID.because("give --pattern for its signs, such as $#,##0.00;($#,##0.00) or 0%")
                : Numbers.INVALID;
    }

    /** The order of day and month, or null for a literal that does not prove its own. */
    @Nullable
    DateOrder dateOrder(@Nullable DateOrder proven) {
        if (orders == null) {
            return stated.dateOrder() == null ? proven : stated.dateOrder();
        }
        DateOrder order = orders.answer(proven);
        if (order == null && proven == null) {
            throw orders.unproven(sample -> {
                Moment moment = slashed(sample);
                return moment != null && moment.day != moment.month;
            });
        }
        return order == null ? proven : order;
    }

    @Nullable
    DateOrder statedOrder() {
        return stated.dateOrder();
    }

    @Nullable
    Integer yearFrom() {
        return stated.yearFrom();
    }

    public ZoneId zone() {
        return stated.zone();
    }

    boolean round() {
        return round;
    }

    /** The mark that the values proved, if any needed it. */
    public @Nullable Character provenMark() {
        return marks == null ? null : marks.settled();
    }

    /** A value such as 1.234 that was read with a decimal point although nothing proved one. */
    public @Nullable String assumedFor() {
        return assumedFor;
    }

    /** The order that the values proved, if any needed it. */
    public @Nullable DateOrder provenOrder() {
        return orders == null ? null : orders.settled();
    }
}

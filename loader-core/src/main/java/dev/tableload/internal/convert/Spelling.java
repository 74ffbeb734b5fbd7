package dev.tableload.internal.convert;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tableload.internal.batch.Cell;
import dev.tableload.internal.batch.Vector;
import dev.tableload.internal.source.RecordSource;
import dev.tableload.internal.source.Shape;
import dev.tableload.internal.text.Values;
import dev.tableload.schema.DataType;
import dev.tableload.schema.FieldType;
import dev.tableload.spec.Conversion;
import dev.tableload.spec.DateOrder;
import dev.tableload.spec.LoadSpec;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How one source spells its numbers and dates: as the user stated, or else as its own values prove. */
public final class Spelling {
    public static final String NEEDS_CENTURY = "a two-digit year needs --year-from, as in --year-from 1950";
    public static final String STATE_MARK = "give --decimal . or --decimal ,";

    /** A field whose values count as proof. {@code parts} finds them in its text, as behind a currency sign or in a range. */
    private record Witness(int field, String column, DataType type, Function<String, List<String>> parts) {}

    private final Conversion stated;
    private final boolean round;
    private final boolean needsProof;
    private final boolean commasSeparate;
    private final String source;
    private final @Nullable FieldType binary;
    private final List<Witness> witnesses = new CopyOnWriteArrayList<>();
    private final @Nullable SpellingVote<Character> marks;
    private final @Nullable SpellingVote<DateOrder> orders;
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
        this.commasSeparate = source.shape().isSeparatedByCommas();
        this.source = source.name();
        this.binary = null;
        this.marks = stated.decimal() != null
                ? null
                : new SpellingVote<>(
                        source.name(),
                        new SpellingVote.Question<Character>(
                                STATE_MARK, needsProof ? null : '.', this::markProof, Spelling::isAmbiguous),
                        visitor -> scan(source, FieldType::isNumber, visitor));
        this.orders = stated.dateOrder() != null || source.shape().is(Shape.Trait.PART)
                ? null
                : new SpellingVote<>(
                        source.name(),
                        new SpellingVote.Question<DateOrder>(
                                "give --date-order dmy or --date-order mdy",
                                null,
                                this::orderProof,
                                Spelling::hasTwoOrders),
                        visitor -> scan(source, FieldType::hasDate, visitor));
    }

    private Spelling(Conversion stated, boolean round, @Nullable FieldType binary) {
        this.binary = binary;
        this.commasSeparate = true;
        this.source = "";
        this.stated = stated;
        this.round = round;
        this.needsProof = false;
        this.settledMark = '.';
        this.marks = null;
        this.orders = null;
    }

    /** For values that were never local text: literals, computed values and typed cells. */
    public static Spelling plain(Conversion stated, boolean round) {
        return new Spelling(stated, round, null);
    }

    /** The plain spelling with no settings at all. */
    public static Spelling usual() {
        return plain(LoadSpec.from(List.of()).build().conversion(), false);
    }

    public Spelling plain() {
        return new Spelling(stated, round, binary);
    }

    /** For the typed cells of a field that its source declares to be of this type, if it does. */
    public Spelling typed(@Nullable DataType declared) {
        FieldType kind = declared == null
                ? null
                : requireNonNullElse(declared.element(), declared).kind();
        return new Spelling(stated, round, kind == FieldType.FLOAT || kind == FieldType.DOUBLE ? kind : null);
    }

    /**
     * If this text stands for a float or a double of the source, that value. The text has only the fewest digits that tell
     * the value from its neighbours, so the float 1099511627776 is written 1.0995116E12.
     */
    @Nullable
    Double binaryValue(String text) {
        if (binary == null) {
            return null;
        }
        Number value = binary == FieldType.FLOAT ? (Number) Float.valueOf(text) : (Number) Double.valueOf(text);
        return Values.text(value).equals(text) ? value.doubleValue() : null;
    }

    boolean isOfFloats() {
        return binary == FieldType.FLOAT;
    }

    /** Counts a field's values as proof. To be called before the first row. */
    public void witness(int field, String column, DataType type, Function<String, List<String>> parts) {
        witnesses.add(new Witness(field, column, type, parts));
    }

    private void scan(RecordSource source, Predicate<FieldType> kinds, Predicate<SpellingVote.Sample> visitor) {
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
                            && !visit(witness, records.text(cell).strip(), records.lines[row], visitor)) {
                        return false;
                    }
                }
            }
            return true;
        });
    }

    private boolean visit(Witness witness, String text, long line, Predicate<SpellingVote.Sample> visitor) {
        for (String part : stated.nulls().contains(text) ? List.<String>of() : witness.parts.apply(text)) {
            if (!visitor.test(new SpellingVote.Sample(witness.column, line, part, witness.type))) {
                return false;
            }
        }
        return true;
    }

    private static boolean mayProve(byte[] text, int from, int to) {
        for (int i = from + 1; i < to; i++) {
            if (text[i] >= ',' && text[i] <= '/') {
                return true;
            }
        }
        return to - from > 1 && (text[from] == ',' || text[from] == '.');
    }

    private boolean holds(DataType type, String text, boolean rounding) {
        return Converter.of(type, plain(stated, rounding)).put(text, Vector.single(type), 0) == null;
    }

    private @Nullable Character markProof(SpellingVote.Sample sample) {
        String text = Numbers.withoutSuffix(sample.text());
        String point = Numbers.plain(text, '.');
        String comma = Numbers.plain(text, ',');
        String only = point == null ? comma : comma == null ? point : null;
        // 12,34 among whole numbers is a slip, even where it may be rounded, and must not turn every 2,000 into 2.
        if (only == null
                || !holds(sample.type(), only, round && !sample.type().kind().isWhole())) {
            return null;
        }
        return point == null ? ',' : '.';
    }

    private @Nullable DateOrder orderProof(SpellingVote.Sample sample) {
        Moment moment = slashed(sample);
        DateOrder order = moment == null ? null : proof(moment);
        return order != null && holds(sample.type(), sample.text(), round) ? order : null;
    }

    private static boolean hasTwoOrders(SpellingVote.Sample sample) {
        Moment moment = slashed(sample);
        return moment != null
                && moment.day != moment.month
                && Math.min(moment.day, moment.month) >= 1
                && Math.max(moment.day, moment.month) <= 12;
    }

    private static @Nullable Moment slashed(SpellingVote.Sample sample) {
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
    public String plainNumber(String text) {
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
        if (mark == null) {
            assumePoint(marks, text);
        }
        settledMark = (byte) (mark == null ? '.' : mark);
        return settledMark == '.' ? point : comma;
    }

    /** With no proof the mark is a point, unless that would be a guess which changes a value unseen. */
    private synchronized void assumePoint(SpellingVote<Character> vote, String text) {
        if (needsProof) {
            throw vote.unproven();
        }
        if (assumedFor == null) {
            Optional<SpellingVote.Sample> doubtful =
                    commasSeparate ? Optional.empty() : vote.first(this::mayHaveDecimalComma);
            if (doubtful.isPresent()) {
                throw SpellingVote.unproven(source, doubtful.get(), STATE_MARK);
            }
            assumedFor = vote.first(Spelling::isAmbiguous)
                    .map(SpellingVote.Sample::text)
                    .orElse(text);
        }
    }

    private boolean mayHaveDecimalComma(SpellingVote.Sample sample) {
        return sample.text().indexOf(',') >= 0
                && isAmbiguous(sample)
                && Stream.of('.', ',')
                        .allMatch(mark ->
                                holds(sample.type(), requireNonNull(Numbers.plain(sample.text(), mark)), round));
    }

    private static boolean isAmbiguous(SpellingVote.Sample sample) {
        String point = Numbers.plain(sample.text(), '.');
        String comma = Numbers.plain(sample.text(), ',');
        return point != null && comma != null && !point.equals(comma);
    }

    Flaw whyNotNumber(String text) {
        if (text.length() > Numbers.MAX_LENGTH) {
            return Numbers.INVALID.because("a number has at most " + Values.count(Numbers.MAX_LENGTH, "character"));
        }
        if (Numbers.plain(text, '.') != null || Numbers.plain(text, ',') != null) {
            return Numbers.INVALID.because("the decimal mark here is a " + (settledMark == ',' ? "comma" : "point"));
        }
        return text.chars().anyMatch(c -> c == '%')
                ? Numbers.INVALID.because("for a share, give its column the --pattern 0%")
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
            throw orders.unproven();
        }
        return order == null ? proven : order;
    }

    /** What to do about a date for which {@link #dateOrder} gave none. */
    String orderRemedy() {
        return source.isEmpty()
                ? "write it year first, as in 2024-01-31"
                : "it reads both ways; give dateOrder, or replay with --date-order";
    }

    @Nullable
    DateOrder statedOrder() {
        return stated.dateOrder();
    }

    @Nullable
    public Integer yearFrom() {
        return stated.yearFrom();
    }

    public ZoneId zone() {
        return stated.zone();
    }

    public @Nullable Locale locale() {
        return stated.locale();
    }

    public boolean round() {
        return round;
    }

    /** The mark that the values proved, if any needed it. */
    public @Nullable Character provenMark() {
        return marks == null ? null : marks.settled();
    }

    /** The mark that was proved or assumed, if any value needed one. A replay keeps to it. */
    public @Nullable Character usedMark() {
        return assumedFor != null ? Character.valueOf('.') : provenMark();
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

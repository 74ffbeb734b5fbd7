package dev.tableload.internal.convert.pattern;

import static java.util.Objects.requireNonNull;

import dev.tableload.internal.batch.Vector;
import dev.tableload.internal.convert.Converter;
import dev.tableload.internal.convert.Flaw;
import dev.tableload.row.Code;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Unix times. They are numbers, so this reads those of typed formats too. */
public final class EpochConverter extends Converter {
    private static final Map<String, Integer> DECIMALS =
            Map.of("epoch_seconds", 0, "epoch_millis", 3, "epoch_micros", 6);
    private static final Pattern NUMBER = Pattern.compile("-?\\d{1,18}(\\.\\d{1,9})?([eE]\\+?\\d{1,2})?");
    private static final BigDecimal LATEST = BigDecimal.valueOf(253_402_300_799L);
    private static final BigDecimal EARLIEST = BigDecimal.valueOf(-62_135_596_800L);

    private final String pattern;
    private final Converter plain;

    EpochConverter(String pattern, Converter plain) {
        this.pattern = pattern;
        this.plain = plain;
    }

    public static boolean isPattern(String pattern) {
        return DECIMALS.containsKey(pattern);
    }

    @Override
    protected boolean readsTypedValues() {
        return true;
    }

    @Override
    public @Nullable Flaw parse(byte[] text, int from, int to, Vector out, int row) {
        String written = string(text, from, to);
        if (!NUMBER.matcher(written).matches()) {
            return Flaw.invalid("does not fit the pattern " + pattern);
        }
        BigDecimal seconds = new BigDecimal(written).movePointLeft(requireNonNull(DECIMALS.get(pattern)));
        if (seconds.compareTo(LATEST) > 0 || seconds.compareTo(EARLIEST) < 0) {
            return new Flaw(Code.OUT_OF_RANGE, "is not in the years 1 to 9999 as " + pattern, "check the unit");
        }
        // Rounding up keeps a digit past the ninth from passing as exact.
        long nanos = seconds.remainder(BigDecimal.ONE)
                .movePointRight(9)
                .setScale(0, RoundingMode.UP)
                .longValue();
        return plain.put(Instant.ofEpochSecond(seconds.longValue(), nanos), out, row);
    }
}

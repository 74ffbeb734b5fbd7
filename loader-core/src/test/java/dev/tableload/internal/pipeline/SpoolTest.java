package dev.tableload.internal.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SpoolTest {
    @Test
    void recordsAreReadInAnyOrder() {
        IntFunction<String> text = i -> i + "x".repeat(i % 500 == 0 ? 70_000 : i % 90);
        try (Spool spool = new Spool()) {
            long[] offsets = IntStream.range(0, 9000)
                    .mapToLong(i -> spool.add(out -> out.text(text.apply(i))))
                    .toArray();
            Spool.Cursor cursor = spool.cursor();
            IntStream.concat(IntStream.range(0, 9000).map(i -> 8999 - i), new Random(1).ints(3000, 0, 9000))
                    .forEach(i -> assertThat(cursor.at(offsets[i]).text()).isEqualTo(text.apply(i)));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 200_000, 1_000_000})
    void aRecordThatFailsHalfWayLeavesNothing(int size) {
        String text = "x".repeat(size);
        try (Spool spool = new Spool()) {
            long first = spool.add(out -> out.text(text).number(1));
            long end = spool.end();
            assertThatThrownBy(() -> spool.add(out -> {
                        out.text(text).number(2);
                        throw new OutOfMemoryError();
                    }))
                    .isInstanceOf(OutOfMemoryError.class);
            assertThat(spool.add(out -> out.text(text).number(3))).isEqualTo(end);
            Spool.Cursor cursor = spool.cursor();
            assertThat(cursor.at(first)).returns(text, Spool.In::text).returns(1L, Spool.In::number);
            assertThat(cursor.at(end)).returns(text, Spool.In::text).returns(3L, Spool.In::number);
        }
    }
}

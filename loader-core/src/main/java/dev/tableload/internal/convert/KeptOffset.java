package dev.tableload.internal.convert;

import dev.tableload.internal.batch.Vector;
import dev.tableload.internal.text.Values;
import dev.tableload.schema.DataType;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The form of a column that stores an instant together with the offset that it was written with. */
public enum KeptOffset implements StoredForm {
    FORM;

    @Override
    public Converter converter(DataType type, Spelling spelling) {
        Converter usual = Converter.of(type, spelling);
        return new Converter() {
            @Override
            public @Nullable Flaw parse(byte[] text, int from, int to, Vector out, int row) {
                Flaw flaw = usual.parse(text, from, to, out, row);
                if (flaw == null && out.get(row) instanceof Instant instant && Values.infinity(instant) == 0) {
                    int written = Moment.of(out).offsetSeconds;
                    out.keepOffset(
                            row,
                            written != Moment.NO_OFFSET
                                    ? written
                                    : spelling.zone()
                                            .getRules()
                                            .getOffset(instant)
                                            .getTotalSeconds());
                }
                return flaw;
            }
        };
    }
}

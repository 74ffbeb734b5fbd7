package dev.tableload.internal.convert;

import dev.tableload.internal.convert.local.Amount;
import dev.tableload.internal.convert.local.Respelling;
import dev.tableload.schema.DataType;
import java.util.List;

/**
 * How a database's column differs from what its {@link DataType} says: it holds less, or more, or its values have parts.
 * The database would round or cut such a value without a word, so the form has it judged before it is sent.
 */
public interface StoredForm {
    /** The converter that stands in for the type's usual one. */
    Converter converter(DataType type, Spelling spelling);

    /** Has a field's values count as proof of their source's spelling. */
    default void witness(Spelling spelling, int field, String column, DataType type) {
        spelling.witness(
                field,
                column,
                type,
                type.kind().isNumber()
                        ? Amount::numberIn
                        : text -> List.of(Respelling.withPlainSpaces(text).replaceFirst("^\\p{L}+\\.?,? ", "")));
    }

    /** The form of a column that holds just what its type says. */
    enum Plain implements StoredForm {
        FORM;

        @Override
        public Converter converter(DataType type, Spelling spelling) {
            return Converter.of(type, spelling);
        }
    }
}

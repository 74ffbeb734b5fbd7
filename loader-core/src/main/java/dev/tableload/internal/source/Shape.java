package dev.tableload.internal.source;

import dev.tableload.schema.DataType;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What was found out about a source before its first record.
 *
 * @param headers a distinct name for each field; {@code #4} where the source has none
 * @param spare empty fields that may follow those with headers
 * @param types the types that the source itself declares, by header
 * @param settings what the ledger keeps of the source, such as what a replay needs to split a record's text
 * @param notes what was recognised, for the summary
 */
public record Shape(
        List<String> headers,
        int spare,
        Set<Trait> traits,
        Map<String, DataType> types,
        Map<String, Object> settings,
        List<String> notes) {
    /** How a source's records differ from those of a plain CSV file. */
    public enum Trait {
        /** The fields have no names, and stand for the columns in order. */
        POSITIONAL,
        /** A record may leave out any field. */
        SPARSE,
        /** Quotes say nothing about a value, because every field has them. */
        QUOTES_ALL,
        /** Separated by semicolons, so a decimal comma is as likely as a point. */
        SEMICOLONS,
        /** Its values come as cells, as in a workbook, so nothing separates them. */
        CELLS,
        /** Its values are a database's, so an empty text is never a missing value, and spaces count. */
        STORED,
        /** Its text stands for its own bytes in a binary column, as in MySQL's dumps. */
        RAW_BYTES,
        /** One part of a load that several processes make. Its rows prove nothing about the others', so it neither guesses nor is judged alone. */
        PART,
        /** A table that is being migrated. It is the right source even if it is empty, or has no good row. */
        WHOLE_TABLE
    }

    /** The header of the last field of a rejects file. No load reads that field. */
    public static final String PROBLEM = "#problem";

    /** The setting with the headers by which a reject names its row. */
    public static final String KEY = "key";

    /** The settings in which a replay finds how its load read markers for missing values, and each field's currency sign. */
    public static final String MARKERS = "markers";

    public static final String CURRENCIES = "currencies";

    public Shape with(Trait trait) {
        Set<Trait> more = new HashSet<>(traits);
        more.add(trait);
        return new Shape(headers, spare, more, types, settings, notes);
    }

    public boolean is(Trait trait) {
        return traits.contains(trait);
    }

    /** Whether a value can be without quotes, so that having them says that it is text. */
    public boolean hasBareText() {
        return !is(Trait.CELLS) && !is(Trait.SPARSE) && !is(Trait.STORED);
    }

    /** Where it is, a decimal comma would need quotes around every fraction, so few programs write one. */
    public boolean isSeparatedByCommas() {
        return ",".equals(settings.get("delimiter")) && !is(Trait.CELLS);
    }
}

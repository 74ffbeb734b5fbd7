package dev.tableload.internal.convert.infer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.tableload.internal.batch.Cell;
import dev.tableload.internal.convert.Spelling;
import dev.tableload.internal.convert.SpellingVote;
import dev.tableload.internal.convert.local.Markers;
import dev.tableload.internal.convert.local.Respelling;
import dev.tableload.internal.convert.pattern.EpochConverter;
import dev.tableload.internal.source.RecordSource;
import dev.tableload.internal.source.Shape;
import dev.tableload.internal.text.Names;
import dev.tableload.schema.DataType;
import dev.tableload.schema.EntityDef;
import dev.tableload.schema.FieldDef;
import dev.tableload.schema.FieldType;
import dev.tableload.spec.Conversion;
import dev.tableload.spec.LoadSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * A schema for sources that have none, from all of their values.
 *
 * @param doubts about fields that are text only because of a few values
 * @param totals about those whose one odd value is in the last row, which may be a total
 * @param markers the texts that the types take for missing values
 */
public record Inference(EntityDef entity, List<String> doubts, List<String> totals, Set<String> markers) {
    public static final String REMEDY = "give --null for a value that means missing, or --skip-footer for a totals row";

    /** {@code decimalDigits} is the most that the database's usual decimal keeps. */
    public static Inference of(String name, List<RecordSource> sources, LoadSpec spec, int decimalDigits) {
        Conversion conversion = spec.conversion();
        Map<String, TypeGuess> guesses = new LinkedHashMap<>();
        Map<String, DataType> declared = new HashMap<>();
        long lastLine = 0;
        Respelling respelling = new Respelling(conversion.locale());
        for (RecordSource source : sources) {
            List<String> earlier = List.copyOf(guesses.keySet());
            List<TypeGuess> own = new ArrayList<>();
            for (String header : source.shape().headers()) {
                List<Integer> same = spec.mappings().values().stream()
                        .filter(choices -> Names.find(header, choices) >= 0)
                        .findFirst()
                        .orElse(List.of(header))
                        .stream()
                        .flatMap(choice -> Names.matches(choice, earlier).stream())
                        .distinct()
                        .toList();
                own.add(guesses.computeIfAbsent(
                        same.size() == 1 ? earlier.get(same.get(0)) : header,
                        key -> new TypeGuess(
                                key,
                                conversion.yearFrom() != null,
                                conversion.decimal() != null || source.shape().is(Shape.Trait.SEMICOLONS),
                                respelling)));
            }
            declared.putAll(source.shape().types());
            if (source.shape().types().size() < own.size()) {
                lastLine = scan(source, own, conversion.nulls());
            }
        }
        boolean markUnknown = conversion.decimal() == null
                && guesses.values().stream().noneMatch(TypeGuess::provesMark)
                && !sources.stream().allMatch(source -> source.shape().isSeparatedByCommas());
        boolean comma = conversion.decimal() != null
                ? conversion.decimal() == ','
                : guesses.values().stream().mapToLong(TypeGuess::commaVotes).sum() > 0;
        EntityDef.Builder entity = EntityDef.named(name);
        List<String> doubts = new ArrayList<>();
        List<String> totals = new ArrayList<>();
        Set<String> markers = new TreeSet<>();
        Set<String> taken = new HashSet<>();
        int position = 0;
        for (TypeGuess guess : guesses.values()) {
            position++;
            guess.keepWithin(decimalDigits);
            String header = guess.header;
            if (header.matches("-(#\\d+)?")
                    || header.equals(Shape.PROBLEM)
                    || spec.ignored().stream()
                            .anyMatch(ignored ->
                                    !Names.matches(ignored, List.of(header)).isEmpty())) {
                continue;
            }
            String mapped = spec.mappings().entrySet().stream()
                    .filter(map -> map.getValue().stream().map(Names::fold).anyMatch(Names.fold(header)::equals))
                    .map(Map.Entry::getKey)
                    .findFirst()
                    .orElse(null);
            String column = columnName(requireNonNullElse(mapped, header), position, taken);
            String pattern = conversion.patterns().entrySet().stream()
                    .filter(entry -> Names.fold(entry.getKey()).equals(Names.fold(column)))
                    .map(Map.Entry::getValue)
                    .findFirst()
                    .orElse(null);
            // A new column can be made to hold either reading, so its type cannot decide between them.
            if (markUnknown && pattern == null && !declared.containsKey(header) && guess.unclearComma() != null) {
                throw SpellingVote.unproven(sources.get(0).name(), guess.unclearComma(), Spelling.STATE_MARK);
            }
            FieldDef.Builder field = FieldDef.named(column)
                    .type(pattern != null ? typeOf(pattern) : declared.getOrDefault(header, guess.type(comma)));
            if (mapped == null
                    && !Names.matches(column, List.copyOf(guesses.keySet())).equals(List.of(position - 1))) {
                field.header(header);
            }
            entity.field(field);
            String doubt = pattern == null ? guess.doubt(lastLine) : null;
            if (doubt != null) {
                (guess.endsOddly(lastLine) ? totals : doubts).add(doubt);
            }
            markers.addAll(guess.markers());
        }
        List<String> names =
                entity.build().fields().stream().map(FieldDef::name).toList();
        entity.key(spec.writing().key().stream()
                .mapToInt(part -> Names.find(part, names))
                .filter(place -> place >= 0)
                .mapToObj(names::get)
                .toList());
        return new Inference(entity.build(), doubts, totals, markers);
    }

    private static long scan(RecordSource source, List<TypeGuess> guesses, List<String> nulls) {
        long[] lastLine = {0};
        boolean bare = source.shape().hasBareText();
        source.scan(records -> {
            for (int field = 0; field < guesses.size(); field++) {
                for (int row = 0; row < records.count; row++) {
                    long cell = records.cells[field][row];
                    // A record of another width will be rejected, and its values may be in the wrong places.
                    if (records.widths[row] == guesses.size()
                            && !(bare
                                    && Cell.to(cell) - Cell.from(cell) == 2
                                    && !Cell.is(cell, Cell.QUOTED)
                                    && records.text(cell).equals(Markers.ESCAPED))
                            && (nulls.isEmpty() || !nulls.contains(records.text(cell)))) {
                        guesses.get(field).add(records.bytes.array, cell, records.lines[row]);
                    }
                }
            }
            lastLine[0] = records.lines[records.count - 1];
            return true;
        });
        return lastLine[0];
    }

    private static DataType typeOf(String pattern) {
        if (EpochConverter.isPattern(pattern)) {
            return DataType.of(FieldType.INSTANT);
        }
        if (pattern.matches("[^#0;]+;[^#0;]+")) {
            return DataType.of(FieldType.BOOLEAN);
        }
        String letters = pattern.replaceAll("'[^']*'", "");
        boolean date = letters.matches(".*[yuYMd].*");
        return DataType.of(
                letters.matches(".*[#0].*")
                        ? FieldType.BIG_DECIMAL
                        : !date
                                ? FieldType.TIME
                                : letters.matches(".*[XxZVzO].*")
                                        ? FieldType.INSTANT
                                        : letters.matches(".*[Hh].*") ? FieldType.DATETIME : FieldType.DATE);
    }

    /** The columns that these headers would be created as. */
    public static List<String> columnNames(List<String> headers) {
        Set<String> taken = new HashSet<>();
        return IntStream.range(0, headers.size())
                .mapToObj(i -> columnName(headers.get(i), i + 1, taken))
                .toList();
    }

    /** In snake case, distinct, and short enough for every database: PostgreSQL silently cuts a name at 63 bytes. */
    private static String columnName(String header, int position, Set<String> taken) {
        String name = header.matches("#\\d+|[^\\p{L}\\p{N}]*") ? "column_" + position : Names.snakeCase(header);
        while (name.getBytes(UTF_8).length > 57) {
            name = name.substring(0, name.offsetByCodePoints(name.length(), -1)).replaceAll("_$", "");
        }
        while (!taken.add(Names.fold(name))) {
            name += "_" + position;
        }
        return name;
    }
}

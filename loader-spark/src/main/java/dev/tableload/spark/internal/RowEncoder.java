package dev.tableload.spark.internal;

import dev.tableload.internal.batch.PackedRows;
import dev.tableload.internal.dialect.Exporter;
import dev.tableload.internal.text.Json;
import dev.tableload.internal.text.Values;
import dev.tableload.row.LoadException;
import dev.tableload.schema.DataType;
import dev.tableload.schema.FieldType;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimeType;
import org.jspecify.annotations.Nullable;

/** Reads Spark's internal rows as the typed values that the engine takes from any database. */
final class RowEncoder {
    /** Reads a value that is not null. */
    private interface Getter {
        Object get(SpecializedGetters from, int place);
    }

    private record Reader(DataType type, Getter getter) {
        Reader(FieldType kind, Getter getter) {
            this(DataType.of(kind), getter);
        }

        @Nullable
        Object read(SpecializedGetters from, int place) {
            return from.isNullAt(place) ? null : getter.get(from, place);
        }
    }

    private static final Reader TEXT =
            new Reader(FieldType.STRING, (from, i) -> from.getUTF8String(i).toString());

    private static final Map<org.apache.spark.sql.types.DataType, Reader> PLAIN = Map.ofEntries(
            Map.entry(DataTypes.NullType, TEXT),
            Map.entry(DataTypes.BooleanType, new Reader(FieldType.BOOLEAN, SpecializedGetters::getBoolean)),
            Map.entry(DataTypes.ByteType, new Reader(FieldType.BYTE, (from, i) -> (long) from.getByte(i))),
            Map.entry(DataTypes.ShortType, new Reader(FieldType.SHORT, (from, i) -> (long) from.getShort(i))),
            Map.entry(DataTypes.IntegerType, new Reader(FieldType.INT, (from, i) -> (long) from.getInt(i))),
            Map.entry(DataTypes.LongType, new Reader(FieldType.LONG, SpecializedGetters::getLong)),
            Map.entry(DataTypes.FloatType, new Reader(FieldType.FLOAT, SpecializedGetters::getFloat)),
            Map.entry(DataTypes.DoubleType, new Reader(FieldType.DOUBLE, SpecializedGetters::getDouble)),
            Map.entry(DataTypes.BinaryType, new Reader(FieldType.BYTES, SpecializedGetters::getBinary)),
            Map.entry(
                    DataTypes.DateType, new Reader(FieldType.DATE, (from, i) -> LocalDate.ofEpochDay(from.getInt(i)))),
            Map.entry(DataTypes.TimestampType, new Reader(FieldType.INSTANT, (from, i) -> instant(from.getLong(i)))),
            Map.entry(
                    DataTypes.TimestampNTZType,
                    new Reader(
                            FieldType.DATETIME,
                            (from, i) -> LocalDateTime.ofInstant(instant(from.getLong(i)), ZoneOffset.UTC))),
            Map.entry(
                    DataTypes.VariantType,
                    new Reader(
                            FieldType.JSON,
                            (from, i) -> new Json.Literal(from.getVariant(i).toJson(ZoneOffset.UTC)))));

    private final String[] names;
    private final Reader[] readers;
    private final int[] flags;

    RowEncoder(StructType schema) {
        this.names = schema.fieldNames();
        this.readers = readers(schema);
        this.flags = Arrays.stream(readers)
                .mapToInt(reader -> PackedRows.flagsOf(reader.type.kind()))
                .toArray();
    }

    List<Exporter.Field> fields() {
        return IntStream.range(0, names.length)
                .mapToObj(i -> new Exporter.Field(names[i], readers[i].type))
                .toList();
    }

    void write(InternalRow row, PackedRows out) {
        for (int i = 0; i < readers.length; i++) {
            if (row.isNullAt(i)) {
                out.missing();
            } else if (readers[i].type.kind() == FieldType.STRING) {
                // As bytes, so that any which are not UTF-8 reject their row.
                byte[] text = row.getUTF8String(i).getBytes();
                out.add(flags[i], text, 0, text.length);
            } else {
                Object value = readers[i].getter.get(row, i);
                out.add(flags[i], readers[i].type.kind() == FieldType.JSON ? Json.write(value) : value);
            }
        }
        out.endRow();
    }

    private static Instant instant(long micros) {
        return Instant.ofEpochSecond(Math.floorDiv(micros, 1_000_000), Math.floorMod(micros, 1_000_000) * 1000L);
    }

    private static Reader[] readers(StructType struct) {
        return Arrays.stream(struct.fields())
                .map(field -> reader(field.name(), field.dataType()))
                .toArray(Reader[]::new);
    }

    private static Reader reader(String column, org.apache.spark.sql.types.DataType type) {
        if (type instanceof StringType) {
            return TEXT;
        }
        if (type instanceof DecimalType decimal) {
            return new Reader(
                    DataType.decimal(decimal.precision(), decimal.scale()),
                    (from, i) -> from.getDecimal(i, decimal.precision(), decimal.scale())
                            .toJavaBigDecimal());
        }
        if (type instanceof TimeType) {
            return new Reader(FieldType.TIME, (from, i) -> LocalTime.ofNanoOfDay(from.getLong(i)));
        }
        if (type instanceof ArrayType array) {
            Reader element = reader(column, array.elementType());
            boolean nested = element.type.kind() == FieldType.ARRAY || element.type.kind() == FieldType.JSON;
            return new Reader(
                    nested ? DataType.of(FieldType.JSON) : DataType.arrayOf(element.type),
                    (from, i) -> list(from.getArray(i), element));
        }
        if (type instanceof MapType map) {
            Reader key = reader(column, map.keyType());
            Reader value = reader(column, map.valueType());
            return new Reader(FieldType.JSON, (from, i) -> entries(from.getMap(i), key, value));
        }
        if (type instanceof StructType struct) {
            Reader[] parts = readers(struct);
            String[] names = struct.fieldNames();
            if (Arrays.stream(names).distinct().count() < names.length) {
                throw new LoadException("the column " + column + " has two fields of one name; give one another");
            }
            return new Reader(FieldType.JSON, (from, i) -> members(from.getStruct(i, parts.length), names, parts));
        }
        Reader plain = PLAIN.get(type);
        if (plain == null) {
            throw new LoadException("the column " + column + " has the type " + type.simpleString()
                    + ", which cannot be loaded; cast it to a string or a number");
        }
        return plain;
    }

    private static List<@Nullable Object> list(ArrayData array, Reader element) {
        List<@Nullable Object> list = new ArrayList<>();
        for (int i = 0; i < array.numElements(); i++) {
            list.add(element.read(array, i));
        }
        return list;
    }

    private static Map<String, @Nullable Object> entries(MapData map, Reader key, Reader value) {
        Map<String, @Nullable Object> entries = new LinkedHashMap<>();
        for (int i = 0; i < map.numElements(); i++) {
            entries.put(Values.text(key.getter.get(map.keyArray(), i)), value.read(map.valueArray(), i));
        }
        return entries;
    }

    private static Map<String, @Nullable Object> members(InternalRow struct, String[] names, Reader[] parts) {
        Map<String, @Nullable Object> members = new LinkedHashMap<>();
        for (int i = 0; i < parts.length; i++) {
            members.put(names[i], parts[i].read(struct, i));
        }
        return members;
    }
}

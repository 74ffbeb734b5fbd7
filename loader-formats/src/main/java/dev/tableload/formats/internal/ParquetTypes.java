package dev.tableload.formats.internal;

import dev.tableload.schema.DataType;
import dev.tableload.schema.FieldType;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;

/** What Parquet's physical and logical types mean. */
final class ParquetTypes {
    private ParquetTypes() {}

    /** A list of plain values is an array; anything nested more deeply is JSON. */
    static DataType of(Type field) {
        boolean repeated = field.isRepetition(Type.Repetition.REPEATED);
        Type element = repeated ? field : isList(field) ? element(field.asGroupType()) : null;
        if (element != null && element.isPrimitive()) {
            return DataType.arrayOf(ofValue(element.asPrimitiveType()));
        }
        return field.isPrimitive() ? ofValue(field.asPrimitiveType()) : DataType.of(FieldType.JSON);
    }

    static boolean isList(Type type) {
        return !type.isPrimitive()
                && type.getLogicalTypeAnnotation() instanceof LogicalTypeAnnotation.ListLogicalTypeAnnotation;
    }

    static boolean isMap(Type type) {
        return !type.isPrimitive()
                && type.asGroupType().getFieldCount() == 1
                && (type.getLogicalTypeAnnotation() instanceof LogicalTypeAnnotation.MapLogicalTypeAnnotation
                        || type.getLogicalTypeAnnotation() instanceof LogicalTypeAnnotation.MapKeyValueTypeAnnotation);
    }

    /** Whether a list's repeated group only wraps the element; in older files it is the element. */
    static boolean wrapsElement(GroupType list) {
        Type repeated = list.getType(0);
        return !repeated.isPrimitive()
                && repeated.asGroupType().getFieldCount() == 1
                && !repeated.getName().equals("array")
                && !repeated.getName().equals(list.getName() + "_tuple");
    }

    private static Type element(GroupType list) {
        return wrapsElement(list) ? list.getType(0).asGroupType().getType(0) : list.getType(0);
    }

    static DataType ofValue(PrimitiveType type) {
        LogicalTypeAnnotation logical = type.getLogicalTypeAnnotation();
        if (logical instanceof DecimalLogicalTypeAnnotation decimal) {
            return DataType.decimal(decimal.getPrecision(), decimal.getScale());
        }
        if (logical instanceof IntLogicalTypeAnnotation whole) {
            int bits = whole.getBitWidth() + (whole.isSigned() ? 0 : 1);
            return DataType.of(
                    bits <= 16
                            ? FieldType.SHORT
                            : bits <= 32 ? FieldType.INT : bits <= 64 ? FieldType.LONG : FieldType.BIG_INTEGER);
        }
        if (logical instanceof TimestampLogicalTypeAnnotation stamp) {
            return DataType.of(stamp.isAdjustedToUTC() ? FieldType.INSTANT : FieldType.DATETIME);
        }
        return DataType.of(
                switch (logical == null ? "" : logical.toString().replaceFirst("\\(.*", "")) {
                    case "STRING", "ENUM" -> FieldType.STRING;
                    case "JSON" -> FieldType.JSON;
                    case "UUID" -> FieldType.UUID;
                    case "DATE" -> FieldType.DATE;
                    case "TIME" -> FieldType.TIME;
                    case "FLOAT16" -> FieldType.FLOAT;
                    default ->
                        switch (type.getPrimitiveTypeName()) {
                            case BOOLEAN -> FieldType.BOOLEAN;
                            case INT32 -> FieldType.INT;
                            case INT64 -> FieldType.LONG;
                            case INT96 -> FieldType.INSTANT;
                            case FLOAT -> FieldType.FLOAT;
                            case DOUBLE -> FieldType.DOUBLE;
                            case BINARY, FIXED_LEN_BYTE_ARRAY -> FieldType.BYTES;
                        };
                });
    }
}

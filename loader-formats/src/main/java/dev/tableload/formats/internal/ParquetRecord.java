package dev.tableload.formats.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tableload.row.LoadException;
import dev.tableload.spi.Format;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.parquet.io.api.Converter;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.io.api.RecordMaterializer;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** Gives a record's fields to the loader as they are read. Only nested ones are built as lists and maps first. */
final class ParquetRecord extends RecordMaterializer<Boolean> {
    private final Converter[] converters;
    /** For each top-level field that repeats, its values so far. */
    private final Map<Integer, List<@Nullable Object>> repeated = new HashMap<>();

    private Format.@Nullable Cells cells;
    private int given;

    /** A nested value that cannot be given as it is. It rejects its record, with this text as the value. */
    private record Unreadable(String text) {}

    ParquetRecord(MessageType schema) {
        converters = new Converter[schema.getFieldCount()];
        for (int i = 0; i < converters.length; i++) {
            int field = i;
            Type type = schema.getType(i);
            if (type.isRepetition(Type.Repetition.REPEATED)) {
                List<@Nullable Object> values = new ArrayList<>();
                repeated.put(field, values);
                converters[i] = converter(type, values::add);
            } else {
                converters[i] = type.isPrimitive()
                        ? new ParquetValue(type.asPrimitiveType(), () -> at(field))
                        : converter(type, value -> give(value, at(field)));
            }
        }
    }

    private static void give(@Nullable Object value, Format.Cells out) {
        Unreadable fault = faultIn(value);
        if (fault == null) {
            out.value(value);
        } else {
            out.error(fault.text);
        }
    }

    private static @Nullable Unreadable faultIn(@Nullable Object value) {
        if (value instanceof Map<?, ?> map) {
            return faultIn(new ArrayList<>(map.values()));
        }
        for (Object part : value instanceof List<?> list ? list : List.of()) {
            Unreadable fault = faultIn(part);
            if (fault != null) {
                return fault;
            }
        }
        return value instanceof Unreadable fault ? fault : null;
    }

    void into(Format.Cells target) {
        cells = target;
    }

    /** Parquet says nothing of a null, so the fields that were passed over are given here. */
    private Format.Cells at(int field) {
        Format.Cells out = requireNonNull(cells);
        for (; given < field; given++) {
            List<@Nullable Object> values = repeated.isEmpty() ? null : repeated.get(given);
            give(values, out);
            if (values != null) {
                values.clear();
            }
        }
        given++;
        return out;
    }

    @Override
    public Boolean getCurrentRecord() {
        return true;
    }

    @Override
    public GroupConverter getRootConverter() {
        return new GroupConverter() {
            @Override
            public Converter getConverter(int field) {
                return converters[field];
            }

            @Override
            public void start() {
                given = 0;
            }

            @Override
            public void end() {
                at(converters.length);
            }
        };
    }

    private static Converter converter(Type type, Consumer<@Nullable Object> parent) {
        if (!type.isPrimitive()) {
            return new Group(type.asGroupType(), parent);
        }
        Format.Cells boxing = new Format.Cells() {
            @Override
            public void absent() {
                value(null);
            }

            @Override
            public void value(@Nullable Object value) {
                parent.accept(value);
            }

            @Override
            public void text(ByteBuffer utf8) {
                try {
                    value(UTF_8.newDecoder().decode(utf8).toString());
                } catch (IOException e) {
                    error("text that is not UTF-8");
                }
            }

            @Override
            public void number(long unscaled, int scale) {
                value(BigDecimal.valueOf(unscaled, scale));
            }

            @Override
            public void error(String text) {
                throw new LoadException(type.getName() + " has " + text + "; write the file again without it");
            }
        };
        return new ParquetValue(type.asPrimitiveType(), () -> boxing);
    }

    private static final class Group extends GroupConverter {
        private final GroupType type;
        private final Consumer<@Nullable Object> parent;
        private final List<Converter> children = new ArrayList<>();
        private final List<List<@Nullable Object>> values = new ArrayList<>();

        Group(GroupType type, Consumer<@Nullable Object> parent) {
            this.type = type;
            this.parent = parent;
            for (Type field : type.getFields()) {
                List<@Nullable Object> own = new ArrayList<>();
                values.add(own);
                children.add(converter(field, own::add));
            }
        }

        @Override
        public Converter getConverter(int field) {
            return children.get(field);
        }

        @Override
        public void start() {
            values.forEach(List::clear);
        }

        @Override
        public void end() {
            if (type.getLogicalTypeAnnotation() instanceof LogicalTypeAnnotation.VariantLogicalTypeAnnotation) {
                parent.accept(new Unreadable("a VARIANT; write it as JSON text, or give --ignore"));
                return;
            }
            if (ParquetTypes.isList(type)) {
                parent.accept(values.get(0).stream()
                        .map(item ->
                                ParquetTypes.wrapsElement(type) ? parts(item).get(0) : item)
                        .toList());
                return;
            }
            Map<String, @Nullable Object> map = new LinkedHashMap<>();
            if (ParquetTypes.isMap(type)) {
                values.get(0).stream()
                        .map(Group::parts)
                        .forEach(entry -> map.put(
                                entry.get(0) instanceof byte[] key
                                        ? new String(key, UTF_8)
                                        : String.valueOf(entry.get(0)),
                                entry.size() > 1 ? entry.get(1) : null));
                if (map.size() < values.get(0).size()) {
                    parent.accept(new Unreadable("a map with a repeated key: "
                            + values.get(0).stream().map(Group::parts).toList()));
                    return;
                }
            } else {
                for (int i = 0; i < values.size(); i++) {
                    List<@Nullable Object> own = values.get(i);
                    map.put(
                            type.getFieldName(i),
                            type.getType(i).isRepetition(Type.Repetition.REPEATED)
                                    ? new ArrayList<>(own)
                                    : own.isEmpty() ? null : own.get(0));
                }
            }
            parent.accept(map);
        }

        private static List<@Nullable Object> parts(@Nullable Object group) {
            return new ArrayList<>(((Map<?, ?>) requireNonNull(group)).values());
        }
    }
}

package dev.tableload.formats.internal;

import dev.tableload.spi.Format;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/** Rows as Parquet. Every column is text, since the values may be just those that did not fit their type. */
final class ParquetOutput implements Format.Output {
    private final OutputStream out;
    private final Path file = Files.createTempFile("tableload", ".parquet");
    private final MessageType schema;
    private final ParquetWriter<Group> writer;

    ParquetOutput(OutputStream out, List<String> headers) throws IOException {
        this.out = out;
        this.schema = new MessageType(
                "rejects",
                headers.stream()
                        .<Type>map(header -> Types.optional(PrimitiveType.PrimitiveTypeName.BINARY)
                                .as(LogicalTypeAnnotation.stringType())
                                .named(header))
                        .toList());
        this.writer = ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withConf(new PlainParquetConfiguration())
                .withCodecFactory(new ParquetCodecs())
                .withWriteMode(ParquetFileWriter.Mode.OVERWRITE)
                .withRowGroupSize(16L << 20)
                .withType(schema)
                .build();
    }

    @Override
    public void add(List<? extends @Nullable Object> values, Set<Integer> faulty) throws IOException {
        Group row = new SimpleGroup(schema);
        for (int field = 0; field < values.size(); field++) {
            Object value = values.get(field);
            if (value != null) {
                row.add(field, value instanceof BigDecimal number ? number.toPlainString() : value.toString());
            }
        }
        writer.write(row);
    }

    @Override
    public void close() throws IOException {
        try {
            writer.close();
            Files.copy(file, out);
        } finally {
            Files.delete(file);
        }
    }
}

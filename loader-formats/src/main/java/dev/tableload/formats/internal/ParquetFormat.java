package dev.tableload.formats.internal;

import static java.util.Objects.requireNonNull;

import dev.tableload.row.LoadException;
import dev.tableload.schema.FieldDef;
import dev.tableload.spi.Format;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** Parquet, a row group at a time. */
public final class ParquetFormat implements Format {
    @Override
    public String name() {
        return "parquet";
    }

    @Override
    public List<String> extensions() {
        return List.of("parquet", "parq");
    }

    @Override
    public Cursor open(Path file, @Nullable String sheet) throws IOException {
        ParquetReadOptions options = ParquetReadOptions.builder(new PlainParquetConfiguration())
                .withCodecFactory(new ParquetCodecs())
                .usePageChecksumVerification(true)
                .build();
        ParquetFileReader reader = new ParquetFileReader(
                new LocalInputFile(file) {
                    /** Errors quote this. */
                    @Override
                    public String toString() {
                        return "it";
                    }
                },
                options);
        long largest = reader.getRowGroups().stream()
                .mapToLong(BlockMetaData::getCompressedSize)
                .max()
                .orElse(0);
        if (largest > Runtime.getRuntime().maxMemory() * 2 / 5) {
            reader.close();
            throw new LoadException(
                    "a row group has " + (largest >> 20)
                            + " MiB, which needs a heap of three times that; give Java more (-Xmx), or write smaller row groups");
        }
        return new Rows(reader);
    }

    @Override
    public boolean writes() {
        return true;
    }

    @Override
    public Output create(OutputStream out, String sheet, List<String> headers, Set<Integer> hidden) throws IOException {
        return new ParquetOutput(out, headers);
    }

    private static final class Rows implements Cursor {
        private final ParquetFileReader file;
        private final MessageType schema;
        private final List<FieldDef> fields;
        private final ParquetRecord record;
        private final long total;
        private @Nullable RecordReader<Boolean> group;
        private long leftInGroup;
        private long row;

        Rows(ParquetFileReader file) {
            this.file = file;
            this.schema = file.getFileMetaData().getSchema();
            this.fields = schema.getFields().stream()
                    .map(field -> FieldDef.named(
                                    field.getName().isBlank()
                                            ? "#" + (schema.getFieldIndex(field.getName()) + 1)
                                            : field.getName())
                            .type(ParquetTypes.of(field))
                            .build())
                    .toList();
            this.record = new ParquetRecord(schema);
            this.total = file.getRecordCount();
        }

        @Override
        public List<FieldDef> fields() {
            return fields;
        }

        @Override
        public long next(Format.Cells cells) throws IOException {
            while (leftInGroup == 0) {
                group = null;
                PageReadStore pages = file.readNextRowGroup();
                if (pages == null) {
                    return 0;
                }
                leftInGroup = pages.getRowCount();
                group = new ColumnIOFactory(file.getFileMetaData().getCreatedBy())
                        .getColumnIO(schema)
                        .getRecordReader(pages, record);
            }
            record.into(cells);
            requireNonNull(group).read();
            leftInGroup--;
            return ++row;
        }

        @Override
        public double progress() {
            return row / (double) Math.max(1, total);
        }

        @Override
        public void close() throws IOException {
            file.close();
        }
    }
}

package dev.tableload.internal.source.json;

import dev.tableload.internal.batch.Cell;
import dev.tableload.internal.batch.Records;
import dev.tableload.internal.source.Splitter;
import dev.tableload.internal.text.Json;
import dev.tableload.row.Code;
import dev.tableload.row.Problem;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Splits a JSON array into its elements, which stand for the fields in order. */
public final class JsonArraySplitter implements Splitter {
    @Override
    public void split(Records records, int row) {
        int width = 0;
        try (JsonParser parser = JsonSplitter.parser(records, records.starts[row], records.ends[row])) {
            if (parser.nextToken() != JsonToken.START_ARRAY) {
                records.faults[row] = Problem.of(Code.MALFORMED, "the record is not a JSON array");
                return;
            }
            for (; parser.nextToken() != JsonToken.END_ARRAY; width++) {
                long cell = JsonSplitter.cell(parser, records, records.starts[row], Cell.QUOTED | Cell.JSON_STRING);
                if (width < records.cells.length) {
                    records.cells[width][row] = cell;
                }
            }
        } catch (JacksonException e) {
            records.faults[row] = Problem.of(Code.MALFORMED, "the record is not valid JSON: " + Json.finding(e));
        }
        records.endRecord(row, width);
        records.mayHaveNul = true;
    }
}

package dev.tableload.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Map;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** A Spark program that writes a file of orders once for each line of its input, in the format and with the writers that the line names, and then repeats the line. */
public final class SparkWriter {
    private static final String COLUMNS =
            "id long, customer_id int, reference string, status string, quantity short, price decimal(12,2), weight double, gift boolean, ordered_on date, updated_at timestamp_ntz, email string, note string";

    private SparkWriter() {}

    /** Takes the file and the database's URL. */
    public static void main(String[] arguments) throws IOException {
        SparkSession spark = SparkSession.builder()
                .master("local[2]")
                .config("spark.ui.enabled", false)
                .config("spark.driver.host", "127.0.0.1")
                .getOrCreate();
        BufferedReader lines = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line; (line = lines.readLine()) != null; ) {
            String format = line.replaceFirst(" .*", "");
            DataFrameWriter<Row> write = spark.read()
                    .schema(COLUMNS)
                    .option("header", true)
                    .option("escape", "\"")
                    .csv(arguments[0])
                    .write()
                    .format(format)
                    .mode("append")
                    .option("url", arguments[1]);
            write.options(
                            format.equals("jdbc")
                                    ? Map.of(
                                            "dbtable",
                                            "orders",
                                            "reWriteBatchedInserts",
                                            "true",
                                            "stringtype",
                                            "unspecified",
                                            "batchsize",
                                            "10000")
                                    : Map.of("table", "orders", "writers", line.replaceFirst(".* ", "")))
                    .save();
            System.out.println(line);
        }
        spark.stop();
    }
}

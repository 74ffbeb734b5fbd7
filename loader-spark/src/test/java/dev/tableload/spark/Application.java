package dev.tableload.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.concurrent.TimeoutException;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.apache.spark.sql.streaming.Trigger;

/** A user's program for the cluster. It makes one write for each line of its input: a URL, or a URL and a stream's folder. */
public final class Application {
    static final int ROWS = 200_000;
    static final String DONE = "the write is done";

    private Application() {}

    public static void main(String[] arguments) throws Exception {
        SparkSession spark = SparkSession.builder().getOrCreate();
        BufferedReader lines = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line; (line = lines.readLine()) != null; ) {
            String[] words = line.split(" ", 2);
            if (words.length > 1) {
                stream(spark, Path.of(words[1], "in"), Path.of(words[1], "checkpoint"), words[0]);
            } else {
                spark.range(0, ROWS, 1, 4)
                        .selectExpr("if(id % 1000 = 1, 'x', string(id)) AS id")
                        .write()
                        .format("tableload")
                        .option("url", words[0])
                        .option("table", "t")
                        .option("name", "nightly")
                        .mode("append")
                        .save();
            }
            System.out.println(DONE);
        }
        spark.stop();
    }

    static void stream(SparkSession spark, Path in, Path checkpoint, String url)
            throws TimeoutException, StreamingQueryException {
        spark.readStream()
                .schema("id string")
                .option("maxFilesPerTrigger", 2)
                .csv(in.toString())
                .writeStream()
                .format("tableload")
                .option("url", url)
                .option("table", "t")
                .option("checkpointLocation", checkpoint.toString())
                .trigger(Trigger.AvailableNow())
                .start()
                .awaitTermination();
    }
}

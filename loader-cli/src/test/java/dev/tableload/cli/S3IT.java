package dev.tableload.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tableload.testing.Programs;
import dev.tableload.testing.SeaweedServer;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/** The command line against SeaweedFS. Each process is given its endpoint and keys, and looks for no others. */
class S3IT extends Processes {
    private static final String SECRET = "sesame-sesame";

    @Test
    void aGlobOverSeveralPagesLandsOnce() throws Exception {
        Path weed = needs("SeaweedFS", Programs.find("weed", System.getenv().getOrDefault("WEED_BIN", "")));
        try (SeaweedServer server = new SeaweedServer(weed, "ann", SECRET);
                S3Client client = client(server.endpoint())) {
            Programs.await("the store", () -> isReady(client));
            IntStream.rangeClosed(1, 1010)
                    .parallel()
                    .forEach(i -> put(client, "day " + (i > 1000 ? "z" : "a") + i + ".csv", "n\n" + i + "\n"));
            put(client, "README", "Not data.");
            put(client, "day z/below.csv", "n\n0\n");
            environment.putAll(Map.of(
                    "AWS_ENDPOINT_URL",
                    server.endpoint(),
                    "AWS_ACCESS_KEY_ID",
                    "ann",
                    "AWS_SECRET_ACCESS_KEY",
                    SECRET,
                    "AWS_REGION",
                    "us-east-1",
                    "AWS_EC2_METADATA_DISABLED",
                    "true",
                    "AWS_CONFIG_FILE",
                    folder.resolve("none").toString(),
                    "AWS_SHARED_CREDENTIALS_FILE",
                    folder.resolve("none").toString()));

            assertThat(tableload("load", "s3://feeds/in/*z*.csv", "--table", "t", "--create")
                            .output())
                    .contains("loaded 10 rows");
            assertThat(tableload("load", "s3://feeds/in/day z1001.csv", "--table", "t", "--create")
                            .output())
                    .contains("already loaded");
            assertThat(tableload("load", "s3://feeds/*/*/b*", "--table", "t").output())
                    .contains("loaded 1 row");
            assertThat(tableload("load", "s3://feeds/in/absent.csv", "--table", "t")
                            .output())
                    .contains("404", "check the bucket and the key");
            environment.put("AWS_SECRET_ACCESS_KEY", "not-" + SECRET);
            assertThat(tableload("load", "s3://feeds/in/", "--table", "t").output())
                    .contains("403")
                    .doesNotContain(SECRET);
            assertThat(tableload("query", "SELECT sum(n) FROM t").output()).contains("10055");
        }
    }

    private static S3Client client(String endpoint) {
        return S3Client.builder()
                .httpClientBuilder(UrlConnectionHttpClient.builder())
                .endpointOverride(URI.create(endpoint))
                .forcePathStyle(true)
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .region(Region.US_EAST_1)
                .credentialsProvider(() -> AwsBasicCredentials.create("ann", SECRET))
                .build();
    }

    private static boolean isReady(S3Client client) {
        try {
            if (client.listBuckets().buckets().isEmpty()) {
                client.createBucket(bucket -> bucket.bucket("feeds"));
            }

            return true;
        } catch (SdkException e) {
            return false;
        }
    }

    /** While the store is still adding volumes, it may answer a write with an error. */
    private static void put(S3Client client, String name, String text) {
        Programs.await("the store", () -> {
            try {
                client.putObject(object -> object.bucket("feeds").key("in/" + name), RequestBody.fromString(text));
                return true;
            } catch (SdkException e) {
                return false;
            }
        });
    }
}

package dev.tableload.s3.internal;

import dev.tableload.row.LoadException;
import dev.tableload.spi.Store;
import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.DefaultAwsRegionProviderChain;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** {@code s3://bucket/key}, with the keys, the region and the endpoint that the AWS SDK finds in its usual places. */
public final class S3Store implements Store {
    private record Place(String bucket, String key) {
        static Place of(String url) {
            String[] parts = url.substring("s3://".length()).split("/", 2);
            if (!parts[0].matches("[\\w.-]+") || parts.length < 2) {
                throw new LoadException(
                        "write it as s3://BUCKET/KEY, and give any keys in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY");
            }
            return new Place(parts[0], parts[1]);
        }
    }

    private @Nullable S3Client client;

    @Override
    public List<String> schemes() {
        return List.of("s3");
    }

    @Override
    public boolean lists() {
        return true;
    }

    /** Other makers' stores seldom have a host name for each bucket, so an endpoint of the user's own is addressed by path. */
    private S3Client client() {
        if (client == null) {
            boolean ownEndpoint = Stream.of(
                            System.getenv("AWS_ENDPOINT_URL"),
                            System.getenv("AWS_ENDPOINT_URL_S3"),
                            System.getProperty("aws.endpointUrl"),
                            System.getProperty("aws.endpointUrlS3"))
                    .anyMatch(endpoint -> endpoint != null && !endpoint.isEmpty());
            client = S3Client.builder()
                    .httpClientBuilder(UrlConnectionHttpClient.builder())
                    .region(region())
                    .forcePathStyle(ownEndpoint)
                    .crossRegionAccessEnabled(!ownEndpoint)
                    .build();
        }
        return client;
    }

    /** Where none is set, any will do: AWS redirects to the bucket's own, and other stores do not mind. */
    private static Region region() {
        try {
            return new DefaultAwsRegionProviderChain().getRegion();
        } catch (SdkClientException e) {
            return Region.US_EAST_1;
        }
    }

    @Override
    public List<String> list(String beginning, boolean deep) {
        Place place = Place.of(beginning);
        String bucket = beginning.substring(0, beginning.length() - place.key.length());
        return ask(() -> client()
                .listObjectsV2Paginator(request ->
                        request.bucket(place.bucket).prefix(place.key).delimiter(deep ? null : "/"))
                .contents()
                .stream()
                .map(object -> bucket + object.key())
                .toList());
    }

    @Override
    public Download open(String url) {
        Place place = Place.of(url);
        ResponseInputStream<GetObjectResponse> object = ask(
                () -> client().getObject(request -> request.bucket(place.bucket).key(place.key)));
        Long size = object.response().contentLength();
        return new Download(
                object,
                size == null ? -1 : size,
                "gzip".equalsIgnoreCase(object.response().contentEncoding()));
    }

    /** The SDK has tried again already, so its failures are final. */
    private static <T> T ask(Supplier<T> request) {
        try {
            return request.get();
        } catch (S3Exception e) {
            throw new LoadException(
                    "the store answered " + e.statusCode()
                            + (e.awsErrorDetails().errorCode() == null
                                    ? ""
                                    : " " + e.awsErrorDetails().errorCode())
                            + (e.statusCode() == 404
                                    ? "; check the bucket and the key"
                                    : e.statusCode() < 500
                                            ? "; check the keys, the region and what the keys may read"
                                            : "; try again later"),
                    e);
        } catch (SdkClientException e) {
            throw new LoadException(
                    String.valueOf(e.getMessage()).startsWith("Unable to load credentials")
                            ? "there are no keys; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE"
                            : "the store cannot be reached"
                                    + (e.getCause() instanceof IOException cause
                                            ? " (" + cause.getMessage() + ")"
                                            : ": " + e.getMessage())
                                    + "; check the network, and AWS_ENDPOINT_URL",
                    e);
        }
    }

    @Override
    public void close() {
        if (client != null) {
            client.close();
        }
    }
}

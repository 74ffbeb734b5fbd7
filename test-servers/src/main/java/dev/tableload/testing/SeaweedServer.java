package dev.tableload.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.FileUtils;

/** A throw-away S3 store on the loopback address. It takes a few seconds until it answers. */
public final class SeaweedServer implements AutoCloseable {
    private final Path folder = Programs.serverFolder("tableload-s3");
    private final int port = Programs.freePort();
    private final Process process;

    public SeaweedServer(Path weed, String key, String secret) throws IOException {
        Path identities = Files.writeString(
                folder.resolve("identities.json"),
                "{\"identities\": [{\"name\": \"test\", \"credentials\": [{\"accessKey\": \"%s\", \"secretKey\": \"%s\"}], \"actions\": [\"Admin\"]}]}"
                        .formatted(key, secret));
        List<String> command = new ArrayList<>(List.of(
                weed.toString(),
                "server",
                "-dir=" + folder,
                "-ip=127.0.0.1",
                "-ip.bind=127.0.0.1",
                "-master.telemetry=false",
                "-master.volumeSizeLimitMB=16",
                "-volume.max=100",
                "-s3",
                "-s3.config=" + identities,
                "-s3.port=" + port,
                "-s3.port.iceberg=0"));
        // Its other ports would be these plus 10,000, which may be taken, or too high.
        List.of(
                        "master.port",
                        "master.port.grpc",
                        "volume.port",
                        "volume.port.grpc",
                        "filer.port",
                        "filer.port.grpc",
                        "s3.port.grpc")
                .forEach(option -> command.add("-" + option + "=" + Programs.freePort()));
        this.process = Programs.start(new ProcessBuilder(command), folder);
    }

    public String endpoint() {
        return "http://127.0.0.1:" + port;
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
        FileUtils.deleteQuietly(folder.toFile());
    }
}

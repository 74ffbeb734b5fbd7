package dev.tableload.spark;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tableload.testing.Programs;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.StringUtils;

/** A standalone cluster on the loopback address: a master, two workers and a driver, each a process that has only Spark's jars. */
final class Cluster implements AutoCloseable {
    private static final String TESTS =
            Path.of("target/test-classes").toAbsolutePath().toString();
    private static final String QUICK = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

    private final Path home = Files.createTempDirectory("spark");
    private final String master = "spark://127.0.0.1:" + Programs.freePort();
    private final List<Process> servers = new ArrayList<>();
    private Process driver;
    private int writes;

    Cluster() throws IOException {
        Files.createFile(home.resolve("RELEASE"));
        Path jars = Files.createDirectory(home.resolve("jars"));
        for (String entry : Files.readString(Path.of("target/classpath")).split(File.pathSeparator, -1)) {
            Path jar = Path.of(entry);
            if (entry.endsWith(".jar")
                    && !jar.getFileName()
                            .toString()
                            .matches(
                                    "(loader|migrations|test|flyway|jdbi|Hikari|postgresql|mariadb|sqlite|h2|jackson-[a-z-]*-3).*")) {
                Files.createSymbolicLink(jars.resolve(jar.getFileName()), jar);
            }
        }
        servers.add(start(
                "master", "127.0.0.1", "master.Master", "--port", master.replaceFirst(".*:", ""), "--webui-port", "0"));
        Programs.await("Spark's master", () -> log("master").contains("ALIVE"));
        // Spark speculates only on another host, so the two have different names for this one.
        for (String host : List.of("127.0.0.1", "localhost")) {
            servers.add(start(
                    host,
                    host,
                    "worker.Worker",
                    "--cores",
                    "2",
                    "--memory",
                    "1g",
                    "--webui-port",
                    "0",
                    "--work-dir",
                    home.resolve("work-" + host).toString(),
                    master));
        }
    }

    private Process start(String name, String host, String main, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "@" + Path.of(TESTS, "jvm-options"),
                "-Xmx600m"));
        command.addAll(List.of(QUICK.split(" ", -1)));
        command.addAll(List.of(
                "-Dspark.master.rest.enabled=false",
                "-cp",
                home.resolve("jars") + "/*" + File.pathSeparator + TESTS,
                "-Dlog4j2.configurationFile=org/apache/spark/log4j2-defaults.properties",
                "org.apache.spark.deploy." + main));
        command.addAll(List.of(arguments));
        ProcessBuilder process = new ProcessBuilder(command)
                .directory(home.toFile())
                .redirectErrorStream(true)
                .redirectOutput(home.resolve(name + ".log").toFile());
        process.environment()
                .putAll(Map.of(
                        "SPARK_HOME",
                        home.toString(),
                        "SPARK_SCALA_VERSION",
                        "2.13",
                        "SPARK_LOCAL_IP",
                        "127.0.0.1",
                        "SPARK_LOCAL_HOSTNAME",
                        host,
                        "SPARK_LOCAL_DIRS",
                        home.toString()));
        return process.start();
    }

    String log(String name) {
        try {
            return Files.readString(home.resolve(name + ".log"), ISO_8859_1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Has the {@link Application} begin a write, and starts it if it is not running. */
    void submit(String line) throws IOException {
        if (driver == null || !driver.isAlive()) {
            List<String> arguments = new ArrayList<>(List.of(
                    "--master",
                    master,
                    "--jars",
                    Path.of("target/tableload-spark.jar").toAbsolutePath().toString(),
                    "--class",
                    Application.class.getName()));
            Stream.of(
                            "ui.enabled=false",
                            "executor.memory=480m",
                            "executor.extraJavaOptions=" + QUICK,
                            "speculation=true",
                            "speculation.quantile=0.7",
                            "speculation.efficiency.enabled=false",
                            "locality.wait=0")
                    .forEach(setting -> arguments.addAll(List.of("--conf", "spark." + setting)));
            arguments.add("spark-internal");
            driver = start("driver", "127.0.0.1", "SparkSubmit", arguments.toArray(String[]::new));
            writes = 0;
        }
        driver.getOutputStream().write((line + "\n").getBytes(UTF_8));
        driver.getOutputStream().flush();
        writes++;
    }

    /** Waits for something that the driver is to bring about. */
    void await(String what, BooleanSupplier condition) {
        for (long deadline = System.nanoTime() + 180_000_000_000L;
                !condition.getAsBoolean();
                LockSupport.parkNanos(200_000_000)) {
            assertThat(driver.isAlive() && System.nanoTime() < deadline)
                    .withFailMessage(() -> "no " + what + "\n" + StringUtils.right(log("driver"), 20_000))
                    .isTrue();
        }
    }

    void awaitWrite() {
        await("end of the write", () -> StringUtils.countMatches(log("driver"), Application.DONE) == writes);
    }

    void killExecutors() {
        servers.stream().flatMap(Process::descendants).forEach(ProcessHandle::destroyForcibly);
    }

    void killDriver() throws InterruptedException {
        driver.destroyForcibly().waitFor();
    }

    @Override
    public void close() {
        List<ProcessHandle> executors =
                servers.stream().flatMap(Process::descendants).toList();
        Stream.concat(servers.stream(), Stream.ofNullable(driver))
                .forEach(process -> process.destroyForcibly().onExit().join());
        executors.forEach(ProcessHandle::destroyForcibly);
        FileUtils.deleteQuietly(home.toFile());
    }
}

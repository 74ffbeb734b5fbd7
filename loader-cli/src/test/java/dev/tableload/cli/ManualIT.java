package dev.tableload.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tableload.cli.output.Terminal;
import dev.tableload.testing.TestDatabase;
import dev.tableload.testing.Vendor;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;

/** Runs the manual: its console sessions must print what they show, its SQL must run, and its snippets must be real. */
class ManualIT extends Processes {
    private static final Pattern BLOCK = Pattern.compile("(?s)(?:<!-- from (\\S+) -->\n)?```(\\w+)\n(.*?)```");

    static Stream<String> pages() {
        return Stream.concat(
                Stream.of("README.md"),
                Arrays.stream(ROOT.resolve("docs").toFile().list())
                        .filter(name -> name.endsWith(".md"))
                        .sorted()
                        .map("docs/"::concat));
    }

    private static String steady(String output) {
        return output.replaceAll("in \\d+\\.\\d+ s", "in _ s")
                .replaceAll("\\d{4}-\\d\\d-\\d\\dT[\\d:]+Z", "_")
                .replaceAll("(?m)  \\d+\\.\\d\\d *$", "  _")
                .replaceAll("(?m) +$", "")
                .strip();
    }

    @ParameterizedTest
    @MethodSource("pages")
    void aPageIsTrue(String page) throws Exception {
        FileUtils.copyDirectory(
                ROOT.resolve("schemas").toFile(), folder.resolve("schemas").toFile());
        Files.createSymbolicLink(folder.resolve("bin"), ROOT.resolve("bin"));
        Files.createSymbolicLink(folder.resolve("loader-cli"), ROOT.resolve("loader-cli"));
        String text = Files.readString(ROOT.resolve(page));
        List<String> sql = new ArrayList<>();
        for (Matcher block = BLOCK.matcher(text); block.find(); ) {
            if (block.group(1) != null) {
                assertThat(Files.readString(ROOT.resolve(block.group(1)))).containsIgnoringWhitespaces(block.group(3));
            } else if (block.group(2).equals("console")) {
                run(block.group(3));
            } else if (block.group(2).equals("sql")) {
                sql.add(block.group(3));
            }
        }
        for (TestDatabase db : sql.isEmpty()
                ? List.<TestDatabase>of()
                : Vendor.POSTGRESQL.freshDatabase().stream().toList()) {
            assertThat(tableload(
                                    "load",
                                    "schemas/examples/plants.csv",
                                    "--schema",
                                    "schemas/examples/plants.schema.yaml",
                                    "--create",
                                    "--db",
                                    db.url())
                            .exit())
                    .isEqualTo(3);
            db.run(sql.toArray(String[]::new));
        }
        assertThat(Pattern.compile("]\\((?!http)([^)#]+)")
                        .matcher(text)
                        .results()
                        .map(link -> ROOT.resolve(page).resolveSibling(link.group(1))))
                .allMatch(Files::exists);
    }

    private void run(String session) throws Exception {
        for (String exchange : session.replace("\\\n", "").substring(2).split("(?m)^\\$ ", -1)) {
            String[] parts = exchange.split("\n", 2);
            Ended ended = shell(parts[0]);
            assertThat(steady(ended.output())).as(parts[0]).isEqualTo(steady(parts[1]));
            assertThat(ended.exit()).as(parts[0]).isIn(parts[0].contains("--max-rejects") ? List.of(0) : List.of(0, 3));
        }
    }

    @Test
    void theReferenceNamesEveryCommandAndOption() throws IOException {
        assertNamed(
                Main.commands(Terminal.silent(Map.of()), List.of()),
                Files.readString(ROOT.resolve("docs/commands.md")));
    }

    private static void assertNamed(CommandLine command, String reference) {
        assertThat(reference).contains(command.getCommandName());
        command.getCommandSpec()
                .options()
                .forEach(option -> assertThat(reference).contains(option.longestName()));
        command.getSubcommands().values().forEach(child -> assertNamed(child, reference));
    }
}

package org.jshmem.tests.profile;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jshmem.tests.support.Command;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Users' tools read {@code profile.json}, so it keeps every field of the file that release 1.0.0 wrote. */
class StoredProfileTest {
    private static final Path RELEASED = Command.ROOT.resolve("tests/src/test/resources/release/profile.json");

    @Test
    void theSameJobGivesEveryFieldOfFormatOneWithItsTypeAndTheSameCounts(@TempDir Path folder) throws IOException {
        Programs.run(3, List.of("--profile", folder), "straggler").run().assertHealthy();

        JsonElement released = JsonParser.parseString(Files.readString(RELEASED));
        JsonElement written = JsonParser.parseString(Files.readString(folder.resolve("profile.json")));
        assertThat(fields("", released)).hasSize(36);
        assertThat(fields("", written)).containsAll(fields("", released));
        for (String field : List.of("formatVersion", "program", "arguments", "operations", "messageSizes")) {
            assertThat(written.getAsJsonObject().get(field))
                    .isEqualTo(released.getAsJsonObject().get(field));
        }
    }

    /** The path and type of each value that is not null, as in {@code .pes[].wallNanos: number}. */
    private static Set<String> fields(String path, JsonElement value) {
        Set<String> fields = new TreeSet<>();
        if (value.isJsonObject()) {
            value.getAsJsonObject().asMap().forEach((name, child) -> fields.addAll(fields(path + "." + name, child)));
        } else if (value.isJsonArray()) {
            value.getAsJsonArray().forEach(child -> fields.addAll(fields(path + "[]", child)));
        } else if (value.isJsonPrimitive()) {
            boolean text = value.getAsJsonPrimitive().isString();
            fields.add(path + (text ? ": string" : value.getAsJsonPrimitive().isNumber() ? ": number" : ": boolean"));
        }
        return fields;
    }
}

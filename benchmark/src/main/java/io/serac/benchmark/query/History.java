package io.serac.benchmark.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.iceberg.util.JsonUtil;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;

/// Lengthens a table's history by editing its metadata file, since commits take longer the more there have been.
final class History
{
    private static final Instant START = Instant.parse("2025-01-01T00:00:00Z");

    private History() {}

    /// Follows each snapshot with empty appends, each with a manifest list of its own. Snapshot n of the result is
    /// n minutes after the start of 2025, and if it is a new one, n is its id.
    static void multiply(String metadataLocation, int factor, Function<String, Path> toPath)
            throws IOException
    {
        Path metadataFile = toPath.apply(metadataLocation);
        ObjectNode metadata = (ObjectNode) JsonUtil.mapper().readTree(metadataFile.toFile());
        JsonNode originals = metadata.get("snapshots");
        ArrayNode snapshots = metadata.putArray("snapshots");
        ArrayNode log = metadata.putArray("snapshot-log");
        long head = 0;
        for (JsonNode original : originals) {
            for (int copy = 0; copy < factor; copy++) {
                int number = snapshots.size() + 1;
                long millis = START.plus(Duration.ofMinutes(number)).toEpochMilli();
                ObjectNode snapshot = copy == 0 ? original.deepCopy() : emptyAppend(original, number, toPath);
                snapshot.put("sequence-number", number).put("timestamp-ms", millis);
                if (number > 1) {
                    snapshot.put("parent-snapshot-id", head);
                }
                head = snapshot.get("snapshot-id").asLong();
                snapshots.add(snapshot);
                log.addObject().put("timestamp-ms", millis).put("snapshot-id", head);
            }
        }
        metadata.put("current-snapshot-id", head).put("last-sequence-number", snapshots.size());
        metadata.withObject("/refs/main").put("snapshot-id", head);
        JsonUtil.mapper().writeValue(metadataFile.toFile(), metadata);
    }

    private static ObjectNode emptyAppend(JsonNode parent, int id, Function<String, Path> toPath)
            throws IOException
    {
        String list = parent.get("manifest-list").asText();
        String copy = list.replaceFirst("/snap-\\d+-", "/snap-%s-".formatted(id));
        Files.copy(toPath.apply(list), toPath.apply(copy));
        ObjectNode snapshot = parent.deepCopy();
        ObjectNode summary = snapshot.withObject("/summary");
        List.of("added-data-files", "added-records", "added-files-size", "changed-partition-count").forEach(figure -> summary.put(figure, "0"));
        return snapshot.put("snapshot-id", id).put("manifest-list", copy);
    }
}

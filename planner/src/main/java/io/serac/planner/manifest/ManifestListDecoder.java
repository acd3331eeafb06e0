package io.serac.planner.manifest;

import com.google.common.collect.Streams;
import io.airlift.slice.Slice;
import io.serac.planner.manifest.ManifestRef.Counts;
import io.serac.planner.manifest.ManifestRef.FieldSummary;
import io.serac.planner.manifest.ManifestRef.Inherited;
import io.trino.spi.TrinoException;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

import static io.airlift.slice.Slices.wrappedBuffer;
import static io.serac.common.SeracErrorCode.ICEBERG_FILESYSTEM_ERROR;
import static io.serac.planner.manifest.Longs.ABSENT;
import static java.lang.Math.toIntExact;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

/// Reads the manifests that a snapshot names.
final class ManifestListDecoder
{
    private static final int FIRST_FIELD_ID = 500;

    // The position of each field in its record, by field id; all of a manifest list's ids are close together
    private final int[] positions = new int[64];

    private ManifestListDecoder(Schema schema)
    {
        Arrays.fill(positions, -1);
        index(schema);
    }

    static AvroFile fetch(String path, FileIO io)
    {
        return AvroFile.fetch("Manifest list", path, io);
    }

    static List<ManifestRef> read(AvroFile file, ListSummary summary, FileIO io)
    {
        List<ManifestRef> manifests = decode(file);
        summary.shortfall(manifests, path -> readIfSound(path, io)).ifPresent(shortfall -> {
            throw file.damaged("it is cut short: " + shortfall, null);
        });
        return manifests;
    }

    /// A snapshot does not need its parent's list, which may have expired a moment ago.
    private static Optional<List<ManifestRef>> readIfSound(String path, FileIO io)
    {
        try {
            return Optional.of(decode(fetch(path, io)));
        }
        catch (TrinoException e) {
            if (e.getErrorCode().equals(ICEBERG_FILESYSTEM_ERROR.toErrorCode())) {
                throw e;
            }
            return Optional.empty();
        }
    }

    private static List<ManifestRef> decode(AvroFile file)
    {
        return file.read(new GenericDatumReader<GenericRecord>(), records -> {
            ManifestListDecoder decoder = new ManifestListDecoder(records.getSchema());
            return Streams.stream(records.iterator()).map(decoder::manifest).toList();
        });
    }

    /// A manifest that its snapshot names directly. Only its header tells its spec.
    static ManifestRef inline(String path, long snapshotId, FileIO io)
    {
        AvroFile file = ManifestDecoder.fetch(path, io);
        int specId = file.read(new GenericDatumReader<GenericRecord>(), records -> Integer.parseInt(requireNonNullElse(records.getMetaString("partition-spec-id"), "0")));
        return new ManifestRef(path, file.bytes().length, specId, false, new Inherited(snapshotId, 0, ABSENT), Counts.UNKNOWN, Counts.UNKNOWN, List.of());
    }

    private void index(Schema schema)
    {
        switch (schema.getType()) {
            case UNION -> schema.getTypes().forEach(this::index);
            case ARRAY -> index(schema.getElementType());
            case RECORD -> schema.getFields().forEach(field -> {
                int slot = AvroFile.fieldId(field) - FIRST_FIELD_ID;
                if (slot >= 0 && slot < positions.length) {
                    positions[slot] = field.pos();
                }
                index(field.schema());
            });
            default -> {}
        }
    }

    private ManifestRef manifest(GenericRecord entry)
    {
        List<FieldSummary> summaries = get(entry, 507) instanceof List<?> fields
                ? fields.stream().map(field -> summary((GenericRecord) field)).toList()
                : List.of();
        return new ManifestRef(
                requireNonNull(get(entry, 500), "an entry has no path").toString(),
                number(entry, 501),
                toIntExact(number(entry, 502)),
                number(entry, 517) == ManifestContent.DELETES.id(),
                new Inherited(number(entry, 503), Math.max(0, number(entry, 515)), number(entry, 520)),
                new Counts(number(entry, 504), number(entry, 505), number(entry, 506)),
                new Counts(number(entry, 512), number(entry, 513), number(entry, 514)),
                summaries);
    }

    private FieldSummary summary(GenericRecord field)
    {
        return new FieldSummary(!Boolean.FALSE.equals(get(field, 509)), (Boolean) get(field, 518), bytes(field, 510), bytes(field, 511));
    }

    private long number(GenericRecord entry, int id)
    {
        return get(entry, id) instanceof Number number ? number.longValue() : ABSENT;
    }

    private @Nullable Slice bytes(GenericRecord entry, int id)
    {
        return get(entry, id) instanceof ByteBuffer buffer ? wrappedBuffer(ByteBuffers.toByteArray(buffer)) : null;
    }

    private @Nullable Object get(GenericRecord entry, int id)
    {
        int position = positions[id - FIRST_FIELD_ID];
        return position < 0 ? null : entry.get(position);
    }
}

package io.serac.planner.manifest;

import com.google.common.collect.ImmutableList;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.serac.planner.manifest.ManifestRef.Counts;
import io.serac.planner.manifest.ManifestRef.FieldSummary;
import io.serac.planner.manifest.ManifestRef.Inherited;
import io.trino.spi.TrinoException;
import org.apache.avro.Schema;
import org.apache.avro.io.Decoder;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

import static io.serac.common.SeracErrorCode.ICEBERG_FILESYSTEM_ERROR;
import static io.serac.planner.manifest.Longs.ABSENT;
import static java.lang.Math.toIntExact;
import static java.util.Objects.requireNonNull;

/// Reads the manifests that a snapshot names.
final class ManifestListDecoder
{
    private static final int FIRST_FIELD_ID = 500;

    // The current record's, by field id; all of a manifest list's ids are close together
    private final long[] numbers = new long[64];
    private final List<FieldSummary> summaries = new ArrayList<>();
    private @Nullable String path;
    private boolean containsNull;
    private @Nullable Boolean containsNan;
    private @Nullable Slice lowerBound;
    private @Nullable Slice upperBound;

    private ManifestListDecoder() {}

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
        return file.decode(() -> {
            ManifestListDecoder decoder = new ManifestListDecoder();
            Step fields = Step.fields(file.schema(), decoder::field);
            ImmutableList.Builder<ManifestRef> manifests = ImmutableList.builder();
            file.forEachRecord(in -> manifests.add(decoder.readManifest(fields, in)));
            return manifests.build();
        });
    }

    /// A manifest that its snapshot names directly. Only its header tells its spec.
    static ManifestRef inline(String path, long snapshotId, FileIO io)
    {
        AvroFile file = ManifestDecoder.fetch(path, io);
        int specId = file.decode(() -> Integer.parseInt(file.property("partition-spec-id").orElse("0")));
        return new ManifestRef(path, file.bytes().length, specId, false, new Inherited(snapshotId, 0, ABSENT), Counts.UNKNOWN, Counts.UNKNOWN, List.of());
    }

    private ManifestRef readManifest(Step fields, Decoder in)
            throws IOException
    {
        Arrays.fill(numbers, ABSENT);
        summaries.clear();
        path = null;
        fields.read(in);
        return new ManifestRef(
                requireNonNull(path, "an entry has no path"),
                number(501),
                toIntExact(number(502)),
                number(517) == ManifestContent.DELETES.id(),
                new Inherited(number(503), Math.max(0, number(515)), number(520)),
                new Counts(number(504), number(505), number(506)),
                new Counts(number(512), number(513), number(514)),
                List.copyOf(summaries));
    }

    private void readSummary(Step fields, Decoder in)
            throws IOException
    {
        containsNull = true;
        containsNan = null;
        lowerBound = null;
        upperBound = null;
        fields.read(in);
        summaries.add(new FieldSummary(containsNull, containsNan, lowerBound, upperBound));
    }

    private Step field(Schema.Field field, Schema schema)
    {
        int id = AvroFile.fieldId(field);
        int slot = id - FIRST_FIELD_ID;
        return switch (schema.getType()) {
            case INT, LONG -> slot >= 0 && slot < numbers.length ? in -> numbers[slot] = in.readLong() : Step.skip(schema);
            case STRING -> id == 500 ? in -> path = in.readString() : Step.skip(schema);
            case ARRAY -> id == 507 ? Step.elements(summary(schema.getElementType())) : Step.skip(schema);
            default -> Step.skip(schema);
        };
    }

    private Step summary(Schema schema)
    {
        Step fields = Step.optional(schema, record -> Step.fields(record, this::summaryField));
        return in -> readSummary(fields, in);
    }

    private Step summaryField(Schema.Field field, Schema schema)
    {
        boolean flag = schema.getType() == Schema.Type.BOOLEAN;
        boolean bytes = schema.getType() == Schema.Type.BYTES;
        Step skip = Step.skip(schema);
        return switch (AvroFile.fieldId(field)) {
            case 509 -> flag ? in -> containsNull = in.readBoolean() : skip;
            case 518 -> flag ? in -> containsNan = in.readBoolean() : skip;
            case 510 -> bytes ? in -> lowerBound = Slices.wrappedHeapBuffer(in.readBytes(null)) : skip;
            case 511 -> bytes ? in -> upperBound = Slices.wrappedHeapBuffer(in.readBytes(null)) : skip;
            default -> skip;
        };
    }

    private long number(int id)
    {
        return numbers[id - FIRST_FIELD_ID];
    }
}

package io.serac.planner.manifest;

import io.serac.planner.manifest.ManifestRef.Counts;
import io.serac.planner.manifest.ManifestRef.Inherited;
import io.serac.planner.schema.Layout;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.Set;

import static io.serac.planner.manifest.Longs.ABSENT;

/// Gives the bytes of a manifest list or a manifest, once they have passed a scan's checks.
public final class CheckedFiles
{
    private CheckedFiles() {}

    public static byte[] manifestList(TableMetadata table, Snapshot snapshot, FileIO io)
    {
        AvroFile file = ManifestListDecoder.fetch(snapshot.manifestListLocation(), io);
        ManifestListDecoder.read(file, ListSummary.of(table, snapshot), io);
        return file.bytes();
    }

    public static byte[] manifest(TableMetadata table, ManifestFile manifest, FileIO io)
    {
        ManifestRef ref = new ManifestRef(
                manifest.path(),
                manifest.length(),
                manifest.partitionSpecId(),
                manifest.content() == ManifestContent.DELETES,
                new Inherited(number(manifest.snapshotId()), manifest.sequenceNumber(), ABSENT),
                new Counts(number(manifest.addedFilesCount()), number(manifest.existingFilesCount()), number(manifest.deletedFilesCount())),
                Counts.UNKNOWN,
                List.of());
        AvroFile file = ManifestDecoder.fetch(ref.path(), io);
        ManifestDecoder.read(file, ref, Layout.of(table.spec(ref.specId()), table.schema(), table), Set.of());
        return file.bytes();
    }

    private static long number(@Nullable Number value)
    {
        return value == null ? ABSENT : value.longValue();
    }
}

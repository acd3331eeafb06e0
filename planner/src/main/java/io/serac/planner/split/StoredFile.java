package io.serac.planner.split;

import io.serac.planner.manifest.ManifestEntry;
import io.trino.spi.TrinoException;
import org.apache.iceberg.FileFormat;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

/// A data or delete file in a table's storage.
///
/// @param path as the manifest spells it
public record StoredFile(String path, FileFormat format, long size, long recordCount)
{
    public static StoredFile of(ManifestEntry entry)
    {
        String path = entry.path().toStringUtf8();
        if (entry.encrypted()) {
            throw new TrinoException(NOT_SUPPORTED, "File %s is encrypted, which is not supported".formatted(path));
        }
        return new StoredFile(path, entry.format(), entry.fileSize(), entry.recordCount());
    }
}

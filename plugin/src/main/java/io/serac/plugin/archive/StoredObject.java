package io.serac.plugin.archive;

import io.trino.filesystem.Location;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.StorageClass;

import static java.util.Objects.requireNonNullElse;

/// A data file as S3 describes it.
record StoredObject(Location location, HeadObjectResponse head)
{
    enum Availability
    {
        READABLE,
        ARCHIVED,
        RESTORING,
        /// Archived, with a copy that can be read for a few days.
        RESTORED,
    }

    /// S3 leaves the standard class unnamed.
    String storageClass()
    {
        return requireNonNullElse(head.storageClassAsString(), StorageClass.STANDARD.name());
    }

    boolean isIn(StorageClass storageClass)
    {
        return storageClass().equals(storageClass.name());
    }

    Availability availability()
    {
        if (!isIn(StorageClass.GLACIER) && !isIn(StorageClass.DEEP_ARCHIVE) && head.archiveStatusAsString() == null) {
            return Availability.READABLE;
        }
        if (head.restore() == null) {
            return Availability.ARCHIVED;
        }
        return head.restore().contains("ongoing-request=\"true\"") ? Availability.RESTORING : Availability.RESTORED;
    }

    long size()
    {
        return head.contentLength();
    }

    /// The most that S3 copies in one request is 5 GB.
    boolean isTooLargeToMove()
    {
        return size() > 5L << 30;
    }
}

package io.serac.plugin.archive;

import io.serac.catalog.CatalogTable;
import io.serac.catalog.Locations;
import io.serac.planner.manifest.ManifestEntry;
import io.trino.filesystem.Location;
import io.trino.filesystem.s3.S3FileSystemConfig;
import io.trino.filesystem.s3.S3FileSystemConfig.ObjectCannedAcl;
import io.trino.filesystem.s3.S3FileSystemConfig.StorageClassType;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.SchemaTableName;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.RequestPayer;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.StorageClass;

import java.util.function.Supplier;

import static io.serac.common.SeracErrorCode.ICEBERG_FILESYSTEM_ERROR;
import static io.serac.common.SeracErrorCode.ICEBERG_MISSING_DATA;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

/// Reads and changes the storage classes of one table's files. Safe for use by many threads.
record S3Objects(S3Client client, S3FileSystemConfig config, CatalogTable table)
{
    /// How long a restored copy waits for the call that makes it permanent.
    private static final int RESTORE_DAYS = 7;

    static void checkOnS3(SchemaTableName table, String location)
    {
        if (!Locations.canonical(location).startsWith("s3://")) {
            throw new TrinoException(NOT_SUPPORTED, "Storage classes exist only on S3, and table %s keeps files at %s".formatted(table, location));
        }
    }

    /// The class in which the catalog writes new files.
    StorageClass usualClass()
    {
        return StorageClassType.toStorageClass(config.getStorageClass());
    }

    StoredObject describe(ManifestEntry file)
    {
        Location location = table.storage().resolve(file.path().toStringUtf8());
        checkOnS3(table.name(), location.toString());
        return describe(location);
    }

    /// Copies the object onto itself, which keeps its bytes, tags and user metadata.
    void move(StoredObject object, StorageClass target)
    {
        Location location = object.location();
        call("change the storage class of", location, () -> client.copyObject(request -> request
                .sourceBucket(bucket(location))
                .sourceKey(location.path())
                .copySourceIfMatch(object.head().eTag())
                .destinationBucket(bucket(location))
                .destinationKey(location.path())
                .storageClass(target)
                // A copy would otherwise take the bucket's encryption in place of the object's
                .serverSideEncryption(object.head().serverSideEncryptionAsString())
                .ssekmsKeyId(object.head().ssekmsKeyId())
                .bucketKeyEnabled(object.head().bucketKeyEnabled())
                .acl(ObjectCannedAcl.getCannedAcl(config.getCannedAcl()))
                .requestPayer(payer())));
        // Some stores that speak S3 accept any class and keep none
        if (!describe(location).isIn(target)) {
            throw new TrinoException(NOT_SUPPORTED, "The store of file %s does not have the storage class %s".formatted(location, target));
        }
    }

    void startRestore(StoredObject object)
    {
        Location location = object.location();
        // Intelligent tiering restores for good, and refuses a number of days
        Integer days = object.isIn(StorageClass.INTELLIGENT_TIERING) ? null : RESTORE_DAYS;
        call("restore", location, () -> client.restoreObject(request -> request
                .bucket(bucket(location))
                .key(location.path())
                .restoreRequest(restore -> restore.days(days))
                .requestPayer(payer())));
    }

    private StoredObject describe(Location location)
    {
        return new StoredObject(location, call("describe", location, () -> client.headObject(request -> request.bucket(bucket(location)).key(location.path()).requestPayer(payer()))));
    }

    private @Nullable RequestPayer payer()
    {
        return config.isRequesterPays() ? RequestPayer.REQUESTER : null;
    }

    private static String bucket(Location location)
    {
        return location.host().orElseThrow();
    }

    private static <T> T call(String action, Location location, Supplier<T> request)
    {
        try {
            return request.get();
        }
        catch (NoSuchKeyException e) {
            throw new TrinoException(ICEBERG_MISSING_DATA, "File %s does not exist".formatted(location), e);
        }
        catch (SdkException e) {
            if (e instanceof S3Exception refusal && "InvalidStorageClass".equals(refusal.awsErrorDetails().errorCode())) {
                throw new TrinoException(NOT_SUPPORTED, "The store of file %s does not have that storage class".formatted(location), e);
            }
            throw new TrinoException(ICEBERG_FILESYSTEM_ERROR, "Cannot %s file %s: %s".formatted(action, location, e.getMessage()), e);
        }
    }
}

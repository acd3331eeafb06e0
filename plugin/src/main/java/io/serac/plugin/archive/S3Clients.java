package io.serac.plugin.archive;

import com.google.inject.Inject;
import io.serac.catalog.CatalogTable;
import io.serac.catalog.S3Credentials;
import io.serac.catalog.Storage;
import io.trino.filesystem.s3.S3FileSystemConfig;
import io.trino.filesystem.s3.S3SecurityMappingEnabledConfig;
import io.trino.spi.TrinoException;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

import java.net.URI;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

import static io.trino.filesystem.s3.S3FileSystemConstants.EXTRA_CREDENTIALS_ACCESS_KEY_PROPERTY;
import static io.trino.filesystem.s3.S3FileSystemConstants.EXTRA_CREDENTIALS_SECRET_KEY_PROPERTY;
import static io.trino.filesystem.s3.S3FileSystemConstants.EXTRA_CREDENTIALS_SESSION_TOKEN_PROPERTY;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

/// Connects to S3 as the catalog's `s3.*` settings say. Trino's file system does not lend its client, and knows no storage classes.
record S3Clients(Optional<S3FileSystemConfig> settings, Optional<S3SecurityMappingEnabledConfig> securityMapping)
{
    @Inject
    S3Clients {}

    /// Does no I/O.
    S3FileSystemConfig checkSupported(CatalogTable table)
    {
        String location = table.storageHandle().location();
        S3Objects.checkOnS3(table.name(), location);
        S3FileSystemConfig config = settings.orElseThrow(() -> new TrinoException(NOT_SUPPORTED, "Storage classes need fs.s3.enabled=true"));
        if (securityMapping.map(S3SecurityMappingEnabledConfig::isEnabled).orElse(false)) {
            throw new TrinoException(NOT_SUPPORTED, "Storage classes are not supported with s3.security-mapping.enabled");
        }
        if (config.getSseType() == S3FileSystemConfig.S3SseType.CUSTOMER) {
            throw new TrinoException(NOT_SUPPORTED, "Storage classes are not supported with s3.sse.type=CUSTOMER");
        }
        return config;
    }

    <T> T use(CatalogTable table, Function<S3Objects, T> work)
    {
        S3FileSystemConfig config = checkSupported(table);
        Storage storage = table.storage();
        if (storage.vendedCredentials().containsKey(EXTRA_CREDENTIALS_ACCESS_KEY_PROPERTY)) {
            return use(table, config, () -> sessionCredentials(storage.vendedCredentials()), work);
        }
        try (S3Credentials credentials = new S3Credentials(config)) {
            return use(table, config, credentials, work);
        }
    }

    private static <T> T use(CatalogTable table, S3FileSystemConfig config, AwsCredentialsProvider credentials, Function<S3Objects, T> work)
    {
        try (S3Client client = S3Client.builder()
                .region(Optional.ofNullable(config.getRegion()).map(Region::of).orElse(null))
                .endpointOverride(Optional.ofNullable(config.getEndpoint()).map(URI::create).orElse(null))
                .forcePathStyle(config.isPathStyleAccess())
                .crossRegionAccessEnabled(config.isCrossRegionAccessEnabled())
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .credentialsProvider(credentials)
                .httpClientBuilder(S3Credentials.http(config))
                .overrideConfiguration(overrides -> overrides.retryStrategy(retries -> retries.maxAttempts(config.getMaxErrorRetries())))
                .build()) {
            return work.apply(new S3Objects(client, config, table));
        }
    }

    private static AwsSessionCredentials sessionCredentials(Map<String, String> keys)
    {
        return AwsSessionCredentials.create(keys.get(EXTRA_CREDENTIALS_ACCESS_KEY_PROPERTY), keys.get(EXTRA_CREDENTIALS_SECRET_KEY_PROPERTY), keys.get(EXTRA_CREDENTIALS_SESSION_TOKEN_PROPERTY));
    }
}

package io.serac.plugin.archive;

import com.google.inject.Inject;
import io.serac.catalog.CatalogTable;
import io.serac.catalog.VendedCredentials;
import io.trino.filesystem.s3.S3FileSystemConfig;
import io.trino.filesystem.s3.S3SecurityMappingEnabledConfig;
import io.trino.spi.TrinoException;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.auth.credentials.WebIdentityTokenFileCredentialsProvider;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.http.apache.ApacheHttpClient;
import software.amazon.awssdk.http.apache.ProxyConfiguration;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.auth.StsAssumeRoleCredentialsProvider;

import java.net.URI;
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
        Optional<AwsCredentialsProvider> vended = vendedCredentials(table);
        if (vended.isPresent() || config.getIamRole() == null) {
            return use(table, config, vended.orElseGet(() -> ownCredentials(config)), work);
        }
        try (StsClient sts = StsClient.builder()
                .region(Optional.ofNullable(config.getStsRegion()).or(() -> Optional.ofNullable(config.getRegion())).map(Region::of).orElse(null))
                .endpointOverride(Optional.ofNullable(config.getStsEndpoint()).map(URI::create).orElse(null))
                .credentialsProvider(ownCredentials(config))
                .httpClientBuilder(http(config))
                .build()) {
            AwsCredentialsProvider role = StsAssumeRoleCredentialsProvider.builder()
                    .stsClient(sts)
                    .refreshRequest(request -> request.roleArn(config.getIamRole()).roleSessionName(config.getRoleSessionName()).externalId(config.getExternalId()))
                    .build();
            return use(table, config, role, work);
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
                .httpClientBuilder(http(config))
                .overrideConfiguration(overrides -> overrides.retryStrategy(retries -> retries.maxAttempts(config.getMaxErrorRetries())))
                .build()) {
            return work.apply(new S3Objects(client, config, table));
        }
    }

    private static Optional<AwsCredentialsProvider> vendedCredentials(CatalogTable table)
    {
        return table.credentials()
                .map(vended -> ((VendedCredentials) vended).extraCredentials())
                .filter(keys -> keys.containsKey(EXTRA_CREDENTIALS_ACCESS_KEY_PROPERTY))
                .map(keys -> StaticCredentialsProvider.create(AwsSessionCredentials.create(
                        keys.get(EXTRA_CREDENTIALS_ACCESS_KEY_PROPERTY),
                        keys.get(EXTRA_CREDENTIALS_SECRET_KEY_PROPERTY),
                        keys.get(EXTRA_CREDENTIALS_SESSION_TOKEN_PROPERTY))));
    }

    private static AwsCredentialsProvider ownCredentials(S3FileSystemConfig config)
    {
        return switch (config.getAuthType()) {
            case ANONYMOUS -> AnonymousCredentialsProvider.create();
            case WEB_IDENTITY -> WebIdentityTokenFileCredentialsProvider.create();
            case DEFAULT, IAM_ROLE -> config.getAwsAccessKey() == null
                    ? DefaultCredentialsProvider.builder().build()
                    : StaticCredentialsProvider.create(AwsBasicCredentials.create(config.getAwsAccessKey(), config.getAwsSecretKey()));
        };
    }

    private static ApacheHttpClient.Builder http(S3FileSystemConfig config)
    {
        ApacheHttpClient.Builder http = ApacheHttpClient.builder();
        config.getSocketConnectTimeout().ifPresent(timeout -> http.connectionTimeout(timeout.toJavaTime()));
        config.getSocketTimeout().ifPresent(timeout -> http.socketTimeout(timeout.toJavaTime()));
        if (config.getHttpProxy() != null) {
            http.proxyConfiguration(ProxyConfiguration.builder()
                    .endpoint(URI.create((config.isHttpProxySecure() ? "https://" : "http://") + config.getHttpProxy()))
                    .username(config.getHttpProxyUsername())
                    .password(config.getHttpProxyPassword())
                    .preemptiveBasicAuthenticationEnabled(config.getHttpProxyPreemptiveBasicProxyAuth())
                    .nonProxyHosts(config.getNonProxyHosts())
                    .build());
        }
        return http;
    }
}

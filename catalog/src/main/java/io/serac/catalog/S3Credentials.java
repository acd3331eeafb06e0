package io.serac.catalog;

import io.trino.filesystem.s3.S3FileSystemConfig;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.auth.credentials.WebIdentityTokenFileCredentialsProvider;
import software.amazon.awssdk.http.apache.ApacheHttpClient;
import software.amazon.awssdk.http.apache.ProxyConfiguration;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.auth.StsAssumeRoleCredentialsProvider;

import java.net.URI;
import java.util.Optional;

/// The identity that a catalog's `s3.*` settings name, for requests that do not go through Trino's file system.
public final class S3Credentials
        implements AwsCredentialsProvider, AutoCloseable
{
    private final Optional<StsClient> sts;
    private final AwsCredentialsProvider provider;

    public S3Credentials(S3FileSystemConfig config)
    {
        sts = Optional.ofNullable(config.getIamRole()).map(_ -> StsClient.builder()
                .region(Optional.ofNullable(config.getStsRegion()).or(() -> Optional.ofNullable(config.getRegion())).map(Region::of).orElse(null))
                .endpointOverride(Optional.ofNullable(config.getStsEndpoint()).map(URI::create).orElse(null))
                .credentialsProvider(own(config))
                .httpClientBuilder(http(config))
                .build());
        provider = sts.isEmpty() ? own(config) : StsAssumeRoleCredentialsProvider.builder()
                .stsClient(sts.orElseThrow())
                .refreshRequest(request -> request.roleArn(config.getIamRole()).roleSessionName(config.getRoleSessionName()).externalId(config.getExternalId()))
                .build();
    }

    @Override
    public AwsCredentials resolveCredentials()
    {
        return provider.resolveCredentials();
    }

    @Override
    public void close()
    {
        sts.ifPresent(StsClient::close);
    }

    /// With the same settings' timeouts and proxy.
    public static ApacheHttpClient.Builder http(S3FileSystemConfig config)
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

    private static AwsCredentialsProvider own(S3FileSystemConfig config)
    {
        return switch (config.getAuthType()) {
            case ANONYMOUS -> AnonymousCredentialsProvider.create();
            case WEB_IDENTITY -> WebIdentityTokenFileCredentialsProvider.create();
            case DEFAULT, IAM_ROLE -> config.getAwsAccessKey() == null
                    ? DefaultCredentialsProvider.builder().build()
                    : StaticCredentialsProvider.create(AwsBasicCredentials.create(config.getAwsAccessKey(), config.getAwsSecretKey()));
        };
    }
}

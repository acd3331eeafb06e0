package io.serac.catalog.glue;

import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.auth.credentials.WebIdentityTokenFileCredentialsProvider;
import software.amazon.awssdk.http.apache.ApacheHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.glue.GlueClient;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.auth.StsAssumeRoleCredentialsProvider;

/// What a setting leaves out, the AWS SDK finds in its usual places.
final class GlueClients
{
    private GlueClients() {}

    static GlueClient create(GlueCatalogConfig config)
    {
        return GlueClient.builder()
                .region(config.getRegion().map(Region::of).orElse(null))
                .endpointOverride(config.getEndpoint().orElse(null))
                .credentialsProvider(config.getIamRole().map(role -> assume(role, config)).orElseGet(() -> ownCredentials(config)))
                .httpClientBuilder(ApacheHttpClient.builder().maxConnections(config.getMaxConnections()))
                .overrideConfiguration(settings -> settings.retryStrategy(retries -> retries.maxAttempts(config.getMaxErrorRetries() + 1)))
                .build();
    }

    private static AwsCredentialsProvider ownCredentials(GlueCatalogConfig config)
    {
        if (config.getAccessKey().isPresent()) {
            return StaticCredentialsProvider.create(AwsBasicCredentials.create(config.getAccessKey().orElseThrow(), config.getSecretKey().orElseThrow()));
        }
        return config.isUseWebIdentityToken() ? WebIdentityTokenFileCredentialsProvider.create() : DefaultCredentialsProvider.builder().build();
    }

    private static AwsCredentialsProvider assume(String role, GlueCatalogConfig config)
    {
        StsClient sts = StsClient.builder()
                .region(config.getStsRegion().or(config::getRegion).map(Region::of).orElse(null))
                .endpointOverride(config.getStsEndpoint().orElse(null))
                .credentialsProvider(ownCredentials(config))
                .httpClientBuilder(ApacheHttpClient.builder())
                .build();
        return StsAssumeRoleCredentialsProvider.builder()
                .stsClient(sts)
                .refreshRequest(request -> request.roleArn(role).roleSessionName("trino-session").externalId(config.getExternalId().orElse(null)))
                .build();
    }
}

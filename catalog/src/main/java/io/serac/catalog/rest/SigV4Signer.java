package io.serac.catalog.rest;

import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import com.google.inject.Inject;
import io.serac.catalog.S3Credentials;
import io.trino.filesystem.s3.S3FileSystemConfig;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import jakarta.annotation.PreDestroy;
import org.apache.iceberg.rest.HTTPRequest;
import software.amazon.awssdk.http.ContentStreamProvider;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;

import java.util.List;
import java.util.Map;

/// Signs as the identity of the catalog's `s3.*` settings, for their region.
final class SigV4Signer
        implements RequestSigner
{
    private final AwsV4HttpSigner signer = AwsV4HttpSigner.create();
    private final String service;
    private final String region;
    private final S3Credentials credentials;

    @Inject
    SigV4Signer(SigV4Config config, S3FileSystemConfig s3)
    {
        if (s3.getRegion() == null) {
            throw new TrinoException(StandardErrorCode.CONFIGURATION_INVALID, "iceberg.rest-catalog.security=SIGV4 needs s3.region");
        }
        service = config.getSigningName();
        region = s3.getRegion();
        credentials = new S3Credentials(s3);
    }

    @PreDestroy
    public void close()
    {
        credentials.close();
    }

    /// The request's own headers stay out of the signature, as the HTTP client and proxies may respell them.
    @Override
    public Map<String, String> sign(HTTPRequest request)
    {
        SdkHttpRequest signed = signer.sign(signing -> signing
                        .identity(credentials.resolveCredentials())
                        .request(SdkHttpRequest.builder().method(SdkHttpMethod.fromValue(request.method().name())).uri(request.requestUri()).build())
                        .payload(ContentStreamProvider.fromUtf8String(Strings.nullToEmpty(request.encodedBody())))
                        .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, service)
                        .putProperty(AwsV4HttpSigner.REGION_NAME, region))
                .request();
        return Maps.transformValues(signed.headers(), List::getFirst);
    }
}

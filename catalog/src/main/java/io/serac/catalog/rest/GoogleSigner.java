package io.serac.catalog.rest;

import com.google.auth.oauth2.GoogleCredentials;
import com.google.auth.oauth2.ServiceAccountCredentials;
import com.google.inject.Inject;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import org.apache.iceberg.rest.HTTPRequest;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/// Sends a service account's access token, which Google's library fetches and renews.
final class GoogleSigner
        implements RequestSigner
{
    private static final String SCOPE = "https://www.googleapis.com/auth/cloud-platform";

    private final String projectId;
    private final GoogleCredentials account;

    @Inject
    GoogleSigner(GoogleConfig config)
    {
        projectId = config.getProjectId();
        try (InputStream key = Files.newInputStream(Path.of(config.getKeyFile().orElseThrow()))) {
            account = ServiceAccountCredentials.fromStream(key).createScoped(SCOPE);
        }
        catch (IOException | RuntimeException _) {
            // The parser's message may quote the key
            throw new TrinoException(StandardErrorCode.CONFIGURATION_INVALID, "Cannot read gcs.json-key-file-path as the JSON key of a service account");
        }
    }

    @Override
    public Map<String, String> sign(HTTPRequest request)
    {
        try {
            account.refreshIfExpired();
        }
        catch (IOException e) {
            throw new UncheckedIOException("Cannot get a token for the key in gcs.json-key-file-path", e);
        }
        return Map.of("Authorization", "Bearer " + account.getAccessToken().getTokenValue(), "x-goog-user-project", projectId);
    }
}

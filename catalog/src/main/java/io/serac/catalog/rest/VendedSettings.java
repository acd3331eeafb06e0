package io.serac.catalog.rest;

import com.google.common.primitives.Longs;
import io.serac.catalog.Locations;
import io.serac.catalog.VendedCredentials;
import io.serac.catalog.VendedCredentials.Origin;
import io.serac.catalog.VendedCredentials.Term;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.StorageCredential;
import org.apache.iceberg.io.SupportsStorageCredentials;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/// Iceberg's client hands a table's storage settings only to a `FileIO`, so this poses as one. It opens no file.
final class VendedSettings
        implements FileIO, SupportsStorageCredentials
{
    private static final Map<String, String> TRINO_NAMES = Map.of(
            "s3.access-key-id", "internal$s3_aws_access_key",
            "s3.secret-access-key", "internal$s3_aws_secret_key",
            "s3.session-token", "internal$s3_aws_session_token",
            "gcs.oauth2.token", "internal$gcs_oauth2_token",
            "gcs.oauth2.token-expires-at", "internal$gcs_oauth2_token_expires_at",
            "gcs.project-id", "internal$gcs_project_id");
    static final List<String> ENDPOINTS = List.of("client.refresh-credentials-endpoint", "gcs.oauth2.refresh-credentials-endpoint", "adls.refresh-credentials-endpoint");
    private static final List<String> RENEWAL_SWITCHES = List.of("client.refresh-credentials-enabled", "gcs.oauth2.refresh-credentials-enabled", "adls.refresh-credentials-enabled");
    private static final List<String> EXPIRY_PREFIXES = List.of("s3.session-token-expires-at-ms", "gcs.oauth2.token-expires-at", "adls.sas-token-expires-at-ms.");
    private static final String AZURE_PREFIX = "adls.sas-token.";
    private static final String TRINO_AZURE_PREFIX = "internal$azure_sas_token_";

    private final Map<String, String> properties;
    private volatile List<StorageCredential> credentials = List.of();

    VendedSettings(Map<String, String> properties)
    {
        this.properties = properties;
    }

    /// Of the credentials whose prefix covers the table, the narrowest wins.
    Optional<VendedCredentials> forTable(Origin origin)
    {
        String folder = Locations.canonical(origin.location()) + "/";
        Map<String, String> settings = new HashMap<>(properties);
        credentials.stream()
                .filter(credential -> folder.startsWith(Locations.canonical(credential.prefix()) + (credential.prefix().endsWith("/") && !credential.prefix().endsWith("//") ? "/" : "")))
                .max(Comparator.comparingInt(credential -> credential.prefix().length()))
                .ifPresent(credential -> settings.putAll(credential.config()));

        Map<String, String> translated = new HashMap<>();
        settings.forEach((key, value) -> {
            if (TRINO_NAMES.containsKey(key)) {
                translated.put(TRINO_NAMES.get(key), value);
            }
            else if (key.startsWith(AZURE_PREFIX)) {
                // Iceberg names the account's host, and Trino the account
                translated.put(TRINO_AZURE_PREFIX + key.substring(AZURE_PREFIX.length()).split("\\.", 2)[0], value);
            }
        });
        return translated.isEmpty() ? Optional.empty() : Optional.of(new VendedCredentials(translated, term(origin, settings)));
    }

    private static Optional<Term> term(Origin origin, Map<String, String> settings)
    {
        if (RENEWAL_SWITCHES.stream().map(settings::get).anyMatch("false"::equalsIgnoreCase)) {
            return Optional.empty();
        }
        Optional<String> endpoint = ENDPOINTS.stream().map(settings::get).filter(Objects::nonNull).findFirst();
        return settings.entrySet().stream()
                .filter(setting -> EXPIRY_PREFIXES.stream().anyMatch(setting.getKey()::startsWith))
                .map(setting -> Longs.tryParse(setting.getValue()))
                .filter(Objects::nonNull)
                .min(Comparator.naturalOrder())
                .map(expires -> new Term(origin, endpoint, System.currentTimeMillis(), expires));
    }

    @Override
    public void setCredentials(List<StorageCredential> credentials)
    {
        this.credentials = List.copyOf(credentials);
    }

    @Override
    public List<StorageCredential> credentials()
    {
        return credentials;
    }

    @Override
    public InputFile newInputFile(String path)
    {
        throw new UnsupportedOperationException("Cannot read " + path);
    }

    @Override
    public OutputFile newOutputFile(String path)
    {
        throw new UnsupportedOperationException("Cannot write " + path);
    }

    @Override
    public void deleteFile(String path)
    {
        throw new UnsupportedOperationException("Cannot delete " + path);
    }
}

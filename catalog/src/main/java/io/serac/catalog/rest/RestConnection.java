package io.serac.catalog.rest;

import com.google.common.base.CharMatcher;
import com.google.inject.Inject;
import io.serac.catalog.CatalogErrors;
import io.serac.catalog.backend.ObjectName;
import io.trino.spi.NodeVersion;
import io.trino.spi.TrinoException;
import io.trino.spi.catalog.CatalogName;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.security.ConnectorIdentity;
import jakarta.annotation.PreDestroy;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SessionCatalog.SessionContext;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.ErrorHandlers;
import org.apache.iceberg.rest.HTTPClient;
import org.apache.iceberg.rest.RESTCatalogProperties;
import org.apache.iceberg.rest.RESTClient;
import org.apache.iceberg.rest.RESTResponse;
import org.apache.iceberg.rest.RESTSessionCatalog;
import org.apache.iceberg.rest.RESTUtil;
import org.apache.iceberg.rest.auth.AuthManager;
import org.apache.iceberg.rest.auth.AuthManagers;
import org.apache.iceberg.rest.auth.AuthProperties;
import org.apache.iceberg.rest.auth.AuthSession;
import org.apache.iceberg.rest.auth.OAuth2Properties;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import static io.serac.common.SeracErrorCode.ICEBERG_CATALOG_ERROR;
import static java.nio.charset.StandardCharsets.UTF_8;

/// The client, which connects on first use, and the spelling of users and names that it takes.
final class RestConnection
{
    private static final SessionContext SHARED_SESSION = new SessionContext("serac", null, Map.of(), Map.of());

    private final RestCatalogConfig config;
    private final Optional<OAuth2Config> oauth2;
    private final Optional<RequestSigner> signer;
    private final String catalogName;
    private final String trinoVersion;

    private @Nullable RESTSessionCatalog client;

    @Inject
    RestConnection(RestCatalogConfig config, Optional<OAuth2Config> oauth2, Optional<RequestSigner> signer, CatalogName catalogName, NodeVersion trinoVersion)
    {
        this.config = config;
        this.oauth2 = oauth2;
        this.signer = signer;
        this.catalogName = catalogName.toString();
        this.trinoVersion = trinoVersion.toString();
    }

    synchronized RESTSessionCatalog client()
    {
        if (client == null) {
            RESTSessionCatalog created = new RESTSessionCatalog(RestConnection::http, (_, properties) -> new VendedSettings(properties));
            client = created;
            try {
                ScopedValue.where(SignerAuthManager.SIGNER, signer).run(() -> created.initialize(catalogName, properties()));
            }
            catch (RuntimeException e) {
                close();
                String settings = switch (config.getSecurity()) {
                    case NONE -> "iceberg.rest-catalog.security";
                    case OAUTH2 -> "iceberg.rest-catalog.oauth2.credential, token and server-uri";
                    case SIGV4 -> "iceberg.rest-catalog.signing-name, s3.region, and s3.aws-access-key or s3.iam-role";
                    case GOOGLE -> "iceberg.rest-catalog.google-project-id and gcs.json-key-file-path";
                };
                throw new TrinoException(ICEBERG_CATALOG_ERROR, "Cannot connect to the REST catalog (check iceberg.rest-catalog.uri, iceberg.rest-catalog.warehouse and %s): %s".formatted(settings, CatalogErrors.describe(e)), e);
            }
        }
        return client;
    }

    @PreDestroy
    public synchronized void close()
    {
        try (RESTSessionCatalog _ = client) {
            client = null;
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /// A request that Iceberg's client has no method for. It logs in anew, so it is for rare use.
    <T extends RESTResponse> T get(SessionContext context, String path, Class<T> type)
    {
        Map<String, String> properties = client().properties();
        try (RESTClient http = http(properties);
                AuthManager logins = ScopedValue.where(SignerAuthManager.SIGNER, signer).call(() -> AuthManagers.loadAuthManager(catalogName, properties));
                AuthSession catalog = logins.catalogSession(http, properties)) {
            return http.withAuthSession(logins.contextualSession(context, catalog)).get(CharMatcher.is('/').trimLeadingFrom(path), type, Map.of(), ErrorHandlers.defaultErrorHandler());
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    SessionContext context(ConnectorSession session)
    {
        return context(session.getIdentity(), session.getQueryId(), session.getSource().orElse(""));
    }

    SessionContext context(ConnectorIdentity identity, String queryId, String source)
    {
        if (config.getSessionType() == RestCatalogConfig.SessionType.NONE) {
            return SHARED_SESSION;
        }
        Map<String, String> user = Map.of("user", identity.getUser(), "source", source, "trinoCatalog", catalogName, "trinoVersion", trinoVersion);
        Map<String, String> credentials = new HashMap<>(identity.getExtraCredentials());
        credentials.put(OAuth2Properties.JWT_TOKEN_TYPE, subjectToken(identity, user));
        // The client keeps a token for each id, and a user's extra credentials can differ between queries
        return new SessionContext(queryId + " " + identity.getUser(), identity.getUser(), credentials, user);
    }

    Namespace namespace(String name)
    {
        return config.isNestedNamespaceEnabled() ? Namespace.of(name.split("\\.", -1)) : Namespace.of(name);
    }

    TableIdentifier identifier(ObjectName name)
    {
        return TableIdentifier.of(namespace(name.namespace()), name.name());
    }

    /// An unsigned JWT that names the user. The server trusts it because the catalog's own token comes with it.
    private String subjectToken(ConnectorIdentity identity, Map<String, String> user)
    {
        Map<String, Object> claims = new HashMap<>(user);
        claims.putAll(Map.of("sub", identity.getUser(), "iss", trinoVersion, "iat", Instant.now().getEpochSecond()));
        return Stream.of(Map.of("alg", "none"), claims)
                .map(part -> Base64.getUrlEncoder().withoutPadding().encodeToString(JsonUtil.mapper().valueToTree(part).toString().getBytes(UTF_8)))
                .collect(Collectors.joining(".", "", "."));
    }

    private static RESTClient http(Map<String, String> properties)
    {
        return HTTPClient.builder(properties).uri(properties.get(CatalogProperties.URI)).withHeaders(RESTUtil.configHeaders(properties)).build();
    }

    private Map<String, String> properties()
    {
        Map<String, String> properties = new HashMap<>();
        properties.put(CatalogProperties.URI, config.getUri());
        properties.put(CatalogProperties.AUTH_SESSION_TIMEOUT_MS, Long.toString(config.getSessionTimeout().toMillis()));
        properties.put(RESTCatalogProperties.VIEW_ENDPOINTS_SUPPORTED, Boolean.toString(config.isViewEndpointsEnabled()));
        properties.put(RESTCatalogProperties.METRICS_REPORTING_ENABLED, "false");
        config.getPrefix().ifPresent(prefix -> properties.put("prefix", prefix));
        config.getWarehouse().ifPresent(warehouse -> properties.put(CatalogProperties.WAREHOUSE_LOCATION, warehouse));
        config.getConnectionTimeout().ifPresent(timeout -> properties.put("rest.client.connection-timeout-ms", Long.toString(timeout.toMillis())));
        config.getSocketTimeout().ifPresent(timeout -> properties.put("rest.client.socket-timeout-ms", Long.toString(timeout.toMillis())));
        if (config.isVendedCredentialsEnabled()) {
            properties.put("header.X-Iceberg-Access-Delegation", "vended-credentials");
            // For an unchanged table, the client would hand out the credentials of an earlier load
            properties.put(RESTCatalogProperties.TABLE_CACHE_MAX_ENTRIES, "0");
        }
        for (String header : config.getHttpHeaders()) {
            String[] parts = header.split(":", 2);
            properties.put("header." + parts[0].strip(), parts[1].strip());
        }
        signer.ifPresent(_ -> properties.put(AuthProperties.AUTH_TYPE, SignerAuthManager.class.getName()));
        oauth2.ifPresent(settings -> {
            properties.put(AuthProperties.AUTH_TYPE, AuthProperties.AUTH_TYPE_OAUTH2);
            properties.put(OAuth2Properties.TOKEN_REFRESH_ENABLED, Boolean.toString(settings.isTokenRefreshEnabled()));
            properties.put(OAuth2Properties.TOKEN_EXCHANGE_ENABLED, Boolean.toString(settings.isTokenExchangeEnabled()));
            settings.getCredential().ifPresent(credential -> properties.put(OAuth2Properties.CREDENTIAL, credential));
            settings.getToken().ifPresent(token -> properties.put(OAuth2Properties.TOKEN, token));
            settings.getScope().ifPresent(scope -> properties.put(OAuth2Properties.SCOPE, scope));
            settings.getServerUri().ifPresent(uri -> properties.put(OAuth2Properties.OAUTH2_SERVER_URI, uri));
        });
        return properties;
    }
}

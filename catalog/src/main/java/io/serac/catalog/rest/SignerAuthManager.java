package io.serac.catalog.rest;

import org.apache.iceberg.rest.HTTPHeaders;
import org.apache.iceberg.rest.HTTPRequest;
import org.apache.iceberg.rest.ImmutableHTTPRequest;
import org.apache.iceberg.rest.RESTClient;
import org.apache.iceberg.rest.auth.AuthManager;
import org.apache.iceberg.rest.auth.AuthSession;

import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/// Puts one [RequestSigner] behind every session. Iceberg's own manager for SigV4 makes a credentials
/// provider for each table that it loads, from settings that the server's answer can override.
public final class SignerAuthManager
        implements AuthManager, AuthSession
{
    /// Iceberg creates a manager by its class name, and can pass it only text.
    static final ScopedValue<Optional<RequestSigner>> SIGNER = ScopedValue.newInstance();

    private final RequestSigner signer = SIGNER.get().orElseThrow();

    public SignerAuthManager(String name) {}

    @Override
    public AuthSession catalogSession(RESTClient client, Map<String, String> properties)
    {
        return this;
    }

    @Override
    public HTTPRequest authenticate(HTTPRequest request)
    {
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        request.headers().entries().forEach(header -> headers.put(header.name(), header.value()));
        headers.putAll(signer.sign(request));
        return ImmutableHTTPRequest.builder().from(request).headers(HTTPHeaders.of(headers)).build();
    }

    @Override
    public void close() {}
}

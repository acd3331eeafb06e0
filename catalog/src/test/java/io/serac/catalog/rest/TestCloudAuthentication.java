package io.serac.catalog.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.google.common.base.Throwables;
import com.google.common.collect.Maps;
import com.google.common.hash.Hashing;
import io.serac.catalog.Interposer;
import io.serac.catalog.Interposer.Request;
import io.serac.catalog.Interposer.Response;
import io.serac.catalog.SeracCatalog;
import io.serac.catalog.TemporaryFolderTest;
import io.serac.catalog.TestingCatalog;
import io.trino.spi.connector.SchemaTableName;
import org.apache.iceberg.inmemory.InMemoryCatalog;
import org.apache.iceberg.util.JsonUtil;
import org.testng.annotations.BeforeClass;
import org.testng.annotations.Test;

import java.io.IOException;
import java.net.URI;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PublicKey;
import java.security.Signature;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import static io.serac.catalog.TestingCatalog.assertFails;
import static io.serac.catalog.TestingCatalog.with;
import static io.serac.catalog.TestingSession.SESSION;
import static io.serac.common.SeracErrorCode.ICEBERG_CATALOG_ERROR;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/// Iceberg's REST server behind gates that check a request as AWS and Google say they do.
public class TestCloudAuthentication
        extends TemporaryFolderTest
{
    private static final Pattern SIGNATURE = Pattern.compile("AWS4-HMAC-SHA256 Credential=(\\w+)/(\\d+/eu-west-1/glue/aws4_request), SignedHeaders=([\\w;-]+), Signature=(\\w+)");
    private static final Map<String, String> SECRETS = Map.of("own", "own-secret", "assumed", "assumed-secret");
    private static final Response REFUSAL = new Response(403, "{\"message\": \"not signed\"}");

    private String address;

    @BeforeClass
    public void startServer()
            throws Exception
    {
        InMemoryCatalog backing = closeLater(new InMemoryCatalog());
        backing.initialize("lake", Map.of("warehouse", "file:///warehouse"));
        address = RestServer.start(backing, this::closeLater);
    }

    @Test
    public void testSigV4()
            throws IOException
    {
        Map<String, String> settings = sigV4("own");
        useEachMethod(settings, "signed");
        assertRefused(with(settings, "s3.aws-secret-key", "wrong-secret"), "s3.aws-access-key");
        assertRefused(with(settings, "iceberg.rest-catalog.signing-name", "s3tables"), "signing-name");
        assertThatThrownBy(() -> start(Maps.filterKeys(settings, key -> !key.equals("s3.region")))).hasMessageContaining("SIGV4 needs s3.region");
    }

    @Test
    public void testSigV4AssumesRoleOnce()
            throws IOException
    {
        List<String> calls = new CopyOnWriteArrayList<>();
        Interposer sts = closeLater(new Interposer(address, (request, _) -> {
            calls.add(request.body());
            return new Response(200, """
                    <AssumeRoleResponse><AssumeRoleResult><Credentials>
                        <AccessKeyId>assumed</AccessKeyId><SecretAccessKey>assumed-secret</SecretAccessKey>
                        <SessionToken>session</SessionToken><Expiration>2999-01-01T00:00:00Z</Expiration>
                    </Credentials></AssumeRoleResult></AssumeRoleResponse>""");
        }));
        Map<String, String> settings = new HashMap<>(sigV4("assumed"));
        settings.putAll(Map.of("s3.auth-type", "IAM_ROLE", "s3.iam-role", "reader", "s3.external-id", "outside", "s3.sts.endpoint", sts.address()));
        useEachMethod(settings, "assumed");
        assertThat(calls).singleElement().asString().contains("RoleArn=reader", "ExternalId=outside");
    }

    @Test
    public void testGoogle()
            throws Exception
    {
        KeyPairGenerator keys = KeyPairGenerator.getInstance("RSA");
        keys.initialize(2048);
        KeyPair key = keys.generateKeyPair();
        AtomicInteger issued = new AtomicInteger();
        // The first token is about to expire
        String tokens = closeLater(new Interposer(address, (request, _) -> isAssertedBy(key.getPublic(), request)
                ? new Response(200, "{\"access_token\": \"token%s\", \"expires_in\": %s}".formatted(issued.incrementAndGet(), issued.get() == 1 ? 1 : 3600))
                : new Response(400, "{\"error\": \"invalid_grant\"}"))).address();
        Map<String, String> settings = Map.of(
                "iceberg.catalog.type", "rest",
                "iceberg.rest-catalog.uri", gate(request -> ("Bearer token" + issued).equals(request.headers().get("authorization")) && "billed".equals(request.headers().get("x-goog-user-project"))),
                "iceberg.rest-catalog.security", "GOOGLE",
                "iceberg.rest-catalog.google-project-id", "billed",
                "gcs.json-key-file-path", keyFile(key, tokens));
        useEachMethod(settings, "google");
        assertThat(issued).hasValue(2);

        assertRefused(with(settings, "gcs.json-key-file-path", keyFile(keys.generateKeyPair(), tokens)), "gcs.json-key-file-path");
        assertRefused(with(settings, "iceberg.rest-catalog.google-project-id", "other"), "google-project-id");
        Path damaged = Files.writeString(root.resolve("damaged.json"), "{\"type\": \"wrong-secret\"}");
        assertThatThrownBy(() -> start(with(settings, "gcs.json-key-file-path", damaged.toString()))).hasMessageContaining("gcs.json-key-file-path").hasMessageNotContaining("wrong-secret");
        assertThatThrownBy(() -> start(Maps.filterKeys(settings, name -> !name.startsWith("gcs.")))).hasMessageContaining("needs gcs.json-key-file-path");
    }

    /// With names that need escaping in a path, a query and a body.
    private void useEachMethod(Map<String, String> settings, String prefix)
    {
        Map<String, String> nested = with(settings, "iceberg.rest-catalog.nested-namespace-enabled", "true");
        SeracCatalog catalog = start(with(nested, "iceberg.rest-catalog.warehouse", "arn:aws:s3tables:eu-west-1:1:bucket/a b+c")).catalog();
        String parent = prefix + " é*~=&";
        catalog.createNamespace(SESSION, parent, Optional.empty());
        catalog.createNamespace(SESSION, parent + ".child", Optional.empty());
        SchemaTableName name = new SchemaTableName(parent + ".child", "orders");
        catalog.createTable(SESSION, name, TestingCatalog.definition(Map.of())).commitTransaction();
        assertThat(catalog.loadTable(SESSION, name)).isPresent();
        catalog.createNamespace(SESSION, prefix, Optional.empty());
        catalog.dropNamespace(SESSION, prefix);
        assertThat(catalog.listNamespaces(SESSION)).contains(parent, parent + ".child").doesNotContain(prefix);
    }

    private void assertRefused(Map<String, String> settings, String setting)
    {
        SeracCatalog catalog = start(settings).catalog();
        assertFails(ICEBERG_CATALOG_ERROR, () -> catalog.listNamespaces(SESSION))
                .hasMessageContaining(setting)
                .satisfies(e -> assertThat(Throwables.getStackTraceAsString(e)).doesNotContain("wrong-secret", "own-secret", "PRIVATE KEY"));
    }

    private TestingCatalog start(Map<String, String> settings)
    {
        return closeLater(new TestingCatalog(settings, TestingCatalog.disk(root)));
    }

    private String gate(Predicate<Request> admits)
            throws IOException
    {
        return closeLater(new Interposer(address, (request, rest) -> admits.test(request) ? rest.apply(request) : REFUSAL)).address();
    }

    private Map<String, String> sigV4(String expectedKey)
            throws IOException
    {
        return Map.of(
                "iceberg.catalog.type", "rest",
                "iceberg.rest-catalog.uri", gate(request -> isSignedBy(expectedKey, request)),
                "iceberg.rest-catalog.security", "SIGV4",
                "iceberg.rest-catalog.signing-name", "glue",
                "s3.region", "eu-west-1",
                "s3.aws-access-key", "own",
                "s3.aws-secret-key", "own-secret");
    }

    /// Computes the signature anew from what arrived, without the AWS SDK.
    private static boolean isSignedBy(String accessKey, Request request)
    {
        Matcher claim = SIGNATURE.matcher(request.headers().getOrDefault("authorization", ""));
        if (!claim.matches() || !claim.group(1).equals(accessKey) || accessKey.equals("assumed") != claim.group(3).contains("x-amz-security-token")) {
            return false;
        }
        URI target = URI.create(request.target());
        Map<String, String> query = target.getRawQuery() == null ? Map.of() : new TreeMap<>(form(target.getRawQuery()));
        String canonical = String.join(
                "\n",
                request.method(),
                escape(target.getRawPath()).replace("%2F", "/"),
                query.entrySet().stream().map(entry -> entry.getKey() + "=" + escape(entry.getValue())).collect(joining("&")),
                Splitter.on(';').splitToStream(claim.group(3)).map(name -> name + ":" + request.headers().get(name) + "\n").collect(joining()),
                claim.group(3),
                sha256(request.body()));
        List<String> steps = new ArrayList<>(Splitter.on('/').splitToList(claim.group(2)));
        steps.add(String.join("\n", "AWS4-HMAC-SHA256", request.headers().get("x-amz-date"), claim.group(2), sha256(canonical)));
        byte[] key = ("AWS4" + SECRETS.get(accessKey)).getBytes(UTF_8);
        for (String step : steps) {
            key = Hashing.hmacSha256(key).hashString(step, UTF_8).asBytes();
        }
        return HexFormat.of().formatHex(key).equals(claim.group(4));
    }

    private static boolean isAssertedBy(PublicKey key, Request request)
    {
        List<String> parts = Splitter.on('.').splitToList(form(request.body()).get("assertion"));
        JsonNode claims = JsonUtil.parse(new String(Base64.getUrlDecoder().decode(parts.get(1)), UTF_8), node -> node);
        try {
            Signature signature = Signature.getInstance("SHA256withRSA");
            signature.initVerify(key);
            signature.update((parts.get(0) + "." + parts.get(1)).getBytes(UTF_8));
            return signature.verify(Base64.getUrlDecoder().decode(parts.get(2))) && claims.get("scope").asText().endsWith("/auth/cloud-platform");
        }
        catch (GeneralSecurityException _) {
            return false;
        }
    }

    private String keyFile(KeyPair key, String tokenAddress)
            throws IOException
    {
        return Files.writeString(Files.createTempFile(root, "key", ".json"), JsonUtil.mapper().writeValueAsString(Map.of(
                "type", "service_account",
                "client_id", "1",
                "client_email", "trino@example.com",
                "private_key_id", "1",
                "private_key", "-----BEGIN PRIVATE KEY-----\n%s\n-----END PRIVATE KEY-----\n".formatted(Base64.getEncoder().encodeToString(key.getPrivate().getEncoded())),
                "token_uri", tokenAddress + "/token"))).toString();
    }

    private static Map<String, String> form(String encoded)
    {
        return Maps.transformValues(Splitter.on('&').withKeyValueSeparator('=').split(encoded), value -> URLDecoder.decode(value, UTF_8));
    }

    private static String escape(String text)
    {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20").replace("*", "%2A").replace("%7E", "~");
    }

    private static String sha256(String text)
    {
        return Hashing.sha256().hashString(text, UTF_8).toString();
    }
}

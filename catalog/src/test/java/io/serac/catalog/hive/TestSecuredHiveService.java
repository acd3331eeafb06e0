package io.serac.catalog.hive;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.serac.catalog.HiveMetastoreServer;
import io.serac.catalog.Service;
import io.serac.catalog.TestingCatalog;
import io.serac.catalog.TestingSession;
import io.trino.hive.thrift.metastore.Catalog;
import io.trino.hive.thrift.metastore.CreateCatalogRequest;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.security.ConnectorIdentity;
import org.apache.kerby.kerberos.kerb.server.SimpleKdcServer;
import org.testng.annotations.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

import static io.serac.catalog.TestingCatalog.assertFails;
import static io.serac.catalog.TestingCatalog.with;
import static io.serac.catalog.TestingSession.SESSION;
import static io.serac.common.SeracErrorCode.ICEBERG_CATALOG_ERROR;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/// The contract with everything on at once: a SOCKS proxy, TLS, Kerberos, impersonation and a catalog within the metastore.
public class TestSecuredHiveService
        extends ThriftContract
{
    private static final String SSL = "hive.metastore.thrift.client.ssl.";
    private static final String URI = "hive.metastore.uri";
    private static final String PROXY = "hive.metastore.thrift.client.socks-proxy";
    private static final String CATALOG = "hive.metastore.thrift.catalog-name";
    private static final String IMPERSONATION = "hive.metastore.thrift.impersonation.enabled";
    private static final String PASSWORD = "right-secret";

    @Override
    protected Map<String, String> start()
            throws Exception
    {
        startKeyServer();
        createKeyStore("server.p12");
        createKeyStore("stranger.p12");
        Files.writeString(root.resolve("core-site.xml"), """
                <configuration>
                    <property><name>hadoop.security.authentication</name><value>kerberos</value></property>
                    <property><name>hadoop.rpc.protection</name><value>privacy</value></property>
                    <property><name>hadoop.proxyuser.trino.hosts</name><value>*</value></property>
                    <property><name>hadoop.proxyuser.trino.users</name><value>user,ann</value></property>
                </configuration>
                """);
        int port = HiveMetastoreServer.start(
                root,
                this::closeLater,
                "-Xbootclasspath/a:" + root,
                "-Djava.security.krb5.conf=" + root.resolve("krb5.conf"),
                "-Dmetastore.sasl.enabled=true",
                "-Dmetastore.kerberos.principal=hive/localhost@EXAMPLE.COM",
                "-Dmetastore.kerberos.keytab.file=" + root.resolve("hive.keytab"),
                "-Dmetastore.use.SSL=true",
                "-Dmetastore.keystore.path=" + root.resolve("server.p12"),
                "-Dmetastore.keystore.password=" + PASSWORD);
        int proxyPort = Service.freePort();
        closeLater(new Service(root, List.of(Service.home("microsocks").toString(), "-i", "127.0.0.1", "-p", Integer.toString(proxyPort)))).awaitPort(proxyPort);

        Map<String, String> settings = ImmutableMap.<String, String>builder()
                .put(URI, "thrift://localhost:" + port)
                .put(PROXY, "127.0.0.1:" + proxyPort)
                .put(SSL + "enabled", "true")
                .put(SSL + "trust-certificate", root.resolve("server.p12").toString())
                .put(SSL + "trust-certificate-password", PASSWORD)
                .put("hive.metastore.thrift.client.read-timeout", "30s")
                .put("hive.metastore.authentication.type", "KERBEROS")
                .put("hive.metastore.service.principal", "hive/_HOST@EXAMPLE.COM")
                .put("hive.metastore.client.principal", "trino@EXAMPLE.COM")
                .put("hive.metastore.client.keytab", root.resolve("trino.keytab").toString())
                .put("iceberg.catalog.type", "hive_metastore")
                .buildOrThrow();
        newServer(settings).get(ThriftClients.class).run(SESSION, "create", "catalog", client ->
                client.createCatalog(new CreateCatalogRequest(new Catalog().setName("lake").setLocationUri("file://" + root.resolve("lake")))));
        return with(with(settings, CATALOG, "lake"), IMPERSONATION, "true");
    }

    private void startKeyServer()
            throws Exception
    {
        SimpleKdcServer kdc = new SimpleKdcServer();
        kdc.setWorkDir(root.toFile());
        kdc.setKdcHost("127.0.0.1");
        kdc.setKdcRealm("EXAMPLE.COM");
        kdc.setAllowUdp(false);
        kdc.setKdcTcpPort(Service.freePort());
        // This also points the JVM at the krb5.conf that it writes
        kdc.init();
        kdc.start();
        closeLater(kdc::stop);
        for (String principal : List.of("hive/localhost", "trino")) {
            kdc.createPrincipal(principal);
            kdc.exportPrincipal(principal, root.resolve(principal.split("/")[0] + ".keytab").toFile());
        }
    }

    private void createKeyStore(String file)
            throws Exception
    {
        String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        new Service(root, List.of(keytool, "-genkeypair", "-keyalg", "EC", "-dname", "CN=localhost", "-keystore", file, "-storepass", PASSWORD)).awaitSuccess();
    }

    @Test
    public void testCatalogsAreApart()
    {
        TestingCatalog standard = newServer(without(CATALOG));
        String inLake = server.newSchema();
        String inStandard = standard.newSchema();
        assertThat(catalog.listNamespaces(SESSION)).contains(inLake).doesNotContain(inStandard);
        assertThat(standard.catalog().listNamespaces(SESSION)).contains(inStandard).doesNotContain(inLake);
        assertThat(standard.catalog().namespaceExists(SESSION, "@lake#" + inLake)).isFalse();
    }

    @Test
    public void testImpersonation()
    {
        // The metastore lets the catalog stand in for two users only
        assertThat(catalog.listNamespaces(as("ann"))).isEqualTo(catalog.listNamespaces(SESSION));
        assertFails(ICEBERG_CATALOG_ERROR, () -> catalog.listNamespaces(as("bob"))).hasMessageContainingAll("not allowed to impersonate bob", IMPERSONATION);
        assertThat(newServer(without(IMPERSONATION)).catalog().listNamespaces(as("bob"))).isEqualTo(catalog.listNamespaces(SESSION));
    }

    @Test
    public void testForgottenTokenIsReplaced()
    {
        server.newSchema();
        ThriftClients admin = newServer(without(IMPERSONATION)).get(ThriftClients.class);
        String first = admin.call(SESSION, "get", "token", client -> client.getDelegationToken("user", "user"));
        server.get(ThriftLogins.class).tokens.put("user", first);
        server.newSchema();
        clients().run(SESSION, "cancel", "token", client -> client.cancelDelegationToken(first));
        assertThat(catalog.namespaceExists(SESSION, server.newSchema())).isTrue();
        assertThat(server.get(ThriftLogins.class).tokens.getIfPresent("user")).isNotEqualTo(first);
    }

    @Test
    public void testHostName()
    {
        Map<String, String> byAddress = with(with(properties, URI, properties.get(URI).replace("localhost", "127.0.0.1")), "hive.metastore.service.principal", "hive/localhost@EXAMPLE.COM");
        assertNamesSetting(byAddress, "verify-host-name");
        assertThat(newServer(with(byAddress, "serac.hive-metastore.ssl.verify-host-name", "false")).catalog().namespaceExists(SESSION, server.newSchema())).isTrue();
    }

    @Test
    public void testWrongSettings()
            throws IOException
    {
        assertNamesSetting(PROXY, "127.0.0.1:" + closedPort(), PROXY);
        assertNamesSetting(SSL + "trust-certificate", root.resolve("stranger.p12").toString(), "trust-certificate");
        assertNamesSetting("hive.metastore.client.keytab", root.resolve("hive.keytab").toString(), "client.keytab");
        assertNamesSetting("hive.metastore.service.principal", "other/localhost@EXAMPLE.COM", "service.principal");
        assertNamesSetting(Maps.filterKeys(properties, key -> !key.matches(".*(authentication|principal|keytab|impersonation).*")), "hive.metastore.authentication.type");
        assertThatThrownBy(() -> newServer(with(properties, SSL + "trust-certificate-password", "wrong-secret")))
                .hasMessageContaining("trust-certificate")
                .hasMessageNotContaining("wrong-secret");
    }

    private Map<String, String> without(String setting)
    {
        return Maps.filterKeys(properties, key -> !key.equals(setting));
    }

    private static ConnectorSession as(String user)
    {
        return new TestingSession(ConnectorIdentity.ofUser(user));
    }
}

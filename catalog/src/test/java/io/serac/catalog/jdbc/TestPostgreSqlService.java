package io.serac.catalog.jdbc;

import com.google.common.collect.ImmutableMap;
import io.serac.catalog.CatalogContract;
import io.serac.catalog.CatalogTable;
import io.serac.catalog.Service;
import io.serac.catalog.TestingCatalog;
import io.trino.spi.connector.SchemaTableName;
import org.testng.annotations.Test;

import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

import static io.serac.catalog.TestingCatalog.append;
import static io.serac.catalog.TestingCatalog.with;
import static org.assertj.core.api.Assertions.assertThat;

public class TestPostgreSqlService
        extends CatalogContract
{
    private String url;

    @Override
    protected Map<String, String> start()
            throws Exception
    {
        Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwxrwxrwx"));
        Files.writeString(root.resolve("password"), "right-secret");
        int port = Service.freePort();
        url = "jdbc:postgresql://127.0.0.1:%s/postgres".formatted(port);
        run("initdb", "--no-sync", "--username=serac", "--pwfile=password", "--auth=scram-sha-256", "--encoding=UTF8", "--locale=C");
        run("pg_ctl", "start", "--wait", "-o", "-h 127.0.0.1 -k '' -F -p " + port);
        closeLater(() -> run("pg_ctl", "stop", "--mode=immediate"));
        return ImmutableMap.<String, String>builder()
                .putAll(TestingCatalog.sqlite(root))
                .put("iceberg.jdbc-catalog.driver-class", "org.postgresql.Driver")
                .put("iceberg.jdbc-catalog.connection-url", url)
                .put("iceberg.jdbc-catalog.connection-user", "serac")
                .put("iceberg.jdbc-catalog.connection-password", "right-secret")
                .buildKeepingLast();
    }

    @Override
    protected Set<Feature> features()
    {
        return EnumSet.allOf(Feature.class);
    }

    @Override
    protected int committers()
    {
        return 32;
    }

    @Test
    public void testWrongPassword()
    {
        assertNamesSetting("iceberg.jdbc-catalog.connection-password", "wrong-secret", "connection-password");
        assertNamesSetting("iceberg.jdbc-catalog.connection-url", url + "_missing?sslpassword=wrong-secret", "connection-url");
    }

    @Test
    public void testSurvivesLostConnections()
            throws Exception
    {
        SchemaTableName name = server.newName();
        TestingCatalog fresh = newServer(with(properties, "iceberg.jdbc-catalog.connection-url", url + "?ApplicationName=doomed"));
        CatalogTable table = fresh.create(name);
        try (Connection connection = DriverManager.getConnection(url, "serac", "right-secret");
                Statement statement = connection.createStatement()) {
            statement.execute("SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE application_name = 'doomed'");
        }
        append(table.table(), 1);
        assertThat(fresh.rows(name)).isEqualTo(1);
    }

    private void run(String program, String... arguments)
            throws Exception
    {
        // PostgreSQL refuses to run as root
        List<String> command = new ArrayList<>(System.getProperty("user.name").equals("root") ? List.of("runuser", "-u", "nobody", "--") : List.of());
        command.add(Service.home("postgresql") + "/bin/" + program);
        Collections.addAll(command, arguments);
        command.add("--pgdata=data");
        new Service(root, command).awaitSuccess();
    }
}

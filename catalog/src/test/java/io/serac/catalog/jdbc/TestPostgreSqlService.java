package io.serac.catalog.jdbc;

import com.google.common.collect.ImmutableMap;
import io.serac.catalog.CatalogContract;
import io.serac.catalog.CatalogTable;
import io.serac.catalog.PostgreSql;
import io.serac.catalog.TestingCatalog;
import io.trino.spi.connector.SchemaTableName;
import org.testng.annotations.Test;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.EnumSet;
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
        url = closeLater(new PostgreSql(root)).url();
        return ImmutableMap.<String, String>builder()
                .putAll(TestingCatalog.sqlite(root))
                .put("iceberg.jdbc-catalog.driver-class", "org.postgresql.Driver")
                .put("iceberg.jdbc-catalog.connection-url", url)
                .put("iceberg.jdbc-catalog.connection-user", PostgreSql.USER)
                .put("iceberg.jdbc-catalog.connection-password", PostgreSql.PASSWORD)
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
        try (Connection connection = DriverManager.getConnection(url, PostgreSql.USER, PostgreSql.PASSWORD);
                Statement statement = connection.createStatement()) {
            statement.execute("SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE application_name = 'doomed'");
        }
        append(table.table(), 1);
        assertThat(fresh.rows(name)).isEqualTo(1);
    }
}

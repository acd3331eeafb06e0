package io.serac.catalog.jdbc;

import io.serac.catalog.CatalogContract;
import io.serac.catalog.StorageFactory;
import io.serac.catalog.TestingCatalog;
import io.serac.catalog.ViewDefinition;
import io.trino.spi.connector.SchemaTableName;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;

import static io.serac.catalog.TestingCatalog.SCHEMA;
import static io.serac.catalog.TestingCatalog.append;
import static io.serac.catalog.TestingCatalog.assertFails;
import static io.serac.catalog.TestingCatalog.rows;
import static io.serac.catalog.TestingCatalog.with;
import static io.serac.catalog.TestingSession.SESSION;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

public class TestSqliteCatalog
        extends CatalogContract
{
    private static final String URL = "iceberg.jdbc-catalog.connection-url";
    private static final ViewDefinition VIEW = new ViewDefinition(SCHEMA, "SELECT 1", Optional.empty(), Optional.empty(), Optional.empty(), Map.of());

    @Override
    protected Map<String, String> start()
    {
        return TestingCatalog.sqlite(root);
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
    public void testSharingDatabaseWithIceberg()
    {
        Map<String, String> older = with(properties, URL, "jdbc:sqlite:" + root.resolve("older.db"));
        TableIdentifier identifier = TableIdentifier.of("sales", "orders");
        SchemaTableName name = new SchemaTableName("sales", "orders");
        SchemaTableName view = new SchemaTableName("sales", "report");
        append(iceberg(older).createTable(identifier, SCHEMA), 1);

        TestingCatalog conservative = newServer(with(older, "iceberg.jdbc-catalog.schema-version", "V0"));
        append(conservative.load(name).table(), 2);
        conservative.create(new SchemaTableName("sales", "returns"));
        assertFails(NOT_SUPPORTED, () -> conservative.catalog().createView(SESSION, view, VIEW, false)).hasMessageContaining("schema-version");

        TestingCatalog upgrading = newServer(older);
        upgrading.catalog().createView(SESSION, view, VIEW, false);
        upgrading.catalog().createNamespace(SESSION, "empty", Optional.empty());
        append(upgrading.load(name).table(), 4);

        JdbcCatalog iceberg = iceberg(older);
        assertThat(rows(iceberg.loadTable(identifier))).isEqualTo(7);
        assertThat(iceberg.listNamespaces()).containsExactlyInAnyOrder(Namespace.of("sales"), Namespace.of("empty"));
        assertThat(iceberg.listTables(Namespace.of("sales"))).hasSize(2);
        assertThat(iceberg.loadView(TableIdentifier.of("sales", "report")).sqlFor("trino").sql()).isEqualTo("SELECT 1");
    }

    @DataProvider
    public Object[][] replacements()
    {
        return new Object[][] {{"", true}, {"", false}, {"?journal_mode=WAL", true}, {"?journal_mode=WAL", false}};
    }

    @Test(dataProvider = "replacements")
    public void testDatabaseFileReplacedWhileRunning(String options, boolean inPlace)
            throws IOException
    {
        Path live = Files.createTempDirectory(root, "replaced").resolve("live.db");
        Path backup = live.resolveSibling("backup.db");
        TestingCatalog running = newServer(with(properties, URL, "jdbc:sqlite:" + live + options));
        running.catalog().createNamespace(SESSION, "before", Optional.empty());
        assertThat(running.catalog().listNamespaces(SESSION)).containsExactly("before");
        newServer(with(properties, URL, "jdbc:sqlite:" + backup + options)).catalog().createNamespace(SESSION, "restored", Optional.empty());

        if (inPlace) {
            Files.write(live, Files.readAllBytes(backup));
        }
        else {
            Files.move(backup, live, StandardCopyOption.REPLACE_EXISTING);
        }
        assertThat(running.catalog().listNamespaces(SESSION)).containsExactly("restored");
    }

    @Test
    public void testReadsShareConnection()
            throws SQLException
    {
        server.newSchema();
        AtomicInteger opened = new AtomicInteger();
        JdbcDatabase database = closeLater(new JdbcDatabase(server.get(JdbcCatalogConfig.class)));
        SqliteFile file = new SqliteFile(properties.get(URL), () -> {
            opened.incrementAndGet();
            return database.newClient();
        });
        for (int read = 0; read < 3; read++) {
            file.run(connection -> connection.isValid(0));
        }
        file.close();
        assertThat(opened).hasValue(1);
    }

    @Test
    public void testWrongSettings()
    {
        assertNamesSetting(URL, "jdbc:sqlite:" + root.resolve("missing/catalog.db?password=wrong-secret"), URL);
        assertNamesSetting(URL, "jdbc:other:wrong-secret", URL);
        assertThatThrownBy(() -> newServer(with(properties, "iceberg.jdbc-catalog.driver-class", "example.Missing"))).hasMessageContaining("iceberg.jdbc-catalog.driver-class");
    }

    private JdbcCatalog iceberg(Map<String, String> properties)
    {
        JdbcCatalog iceberg = closeLater(new JdbcCatalog(_ -> server.get(StorageFactory.class).create(SESSION, "/").fileIo(), null, true));
        iceberg.initialize("lake", Map.of("uri", properties.get(URL), "warehouse", "file:///warehouse"));
        return iceberg;
    }
}

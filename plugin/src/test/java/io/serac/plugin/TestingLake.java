package io.serac.plugin;

import com.google.common.base.Suppliers;
import io.trino.Session;
import io.trino.plugin.iceberg.IcebergPlugin;
import io.trino.plugin.tpch.TpchPlugin;
import io.trino.testing.DistributedQueryRunner;
import io.trino.testing.MaterializedRow;
import io.trino.testing.QueryRunner;
import org.apache.iceberg.jdbc.JdbcCatalog;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

import static io.trino.spi.type.TimeZoneKey.UTC_KEY;
import static io.trino.testing.TestingSession.testSessionBuilder;

/// One Trino for all the tests of a JVM, since starting it takes longer than most of them.
///
/// Catalog `lake` is Serac and catalog `bundled` is Trino's own Iceberg connector, on the same tables. Tests share the schema `db`.
public final class TestingLake
{
    private static final Supplier<TestingLake> SHARED = Suppliers.memoize(TestingLake::new);

    private final Path root;
    private final QueryRunner runner;
    private final Supplier<String> hadoopCatalog = Suppliers.memoize(() -> {
        runner().createCatalog("folder", "serac", hadoopProperties(root()));
        runner().execute("CREATE SCHEMA folder.db");
        return "folder";
    });

    private TestingLake()
    {
        try {
            root = Files.createTempDirectory(Path.of("target").toAbsolutePath(), "lake");
            runner = DistributedQueryRunner.builder(testSessionBuilder().setCatalog("lake").setSchema("db").setTimeZoneKey(UTC_KEY).build())
                    .setWorkerCount(0)
                    .build();
        }
        catch (Exception e) {
            throw new IllegalStateException(e);
        }
        runner.installPlugin(new SeracPlugin());
        runner.installPlugin(new IcebergPlugin());
        runner.installPlugin(new TpchPlugin());
        runner.createCatalog("tpch", "tpch");
        runner.createCatalog("lake", "serac", catalogProperties(root));
        runner.execute("CREATE SCHEMA lake.db");
        runner.createCatalog("bundled", "iceberg", catalogProperties(root));
    }

    public static TestingLake lake()
    {
        return SHARED.get();
    }

    /// A JDBC catalog in SQLite, with its warehouse under `root`.
    public static Map<String, String> catalogProperties(Path root)
    {
        return Map.of(
                "iceberg.catalog.type", "jdbc",
                "iceberg.jdbc-catalog.catalog-name", "lake",
                "iceberg.jdbc-catalog.driver-class", "org.sqlite.JDBC",
                "iceberg.jdbc-catalog.connection-url", databaseUrl(root),
                "iceberg.jdbc-catalog.default-warehouse-dir", warehouse(root),
                "iceberg.register-table-procedure.enabled", "true",
                "iceberg.add-files-procedure.enabled", "true",
                "fs.local.enabled", "true",
                "local.location", "/");
    }

    /// A Hadoop catalog under `root`.
    public static Map<String, String> hadoopProperties(Path root)
    {
        return Map.of("iceberg.catalog.type", "hadoop", "iceberg.hadoop-catalog.warehouse", "file://" + root.resolve("hadoop"), "fs.local.enabled", "true", "local.location", "/");
    }

    /// The name of a Serac catalog with [#hadoopProperties], which has a schema `db` of its own.
    public String hadoopCatalog()
    {
        return hadoopCatalog.get();
    }

    public Path root()
    {
        return root;
    }

    public QueryRunner runner()
    {
        return runner;
    }

    /// The same tables through Iceberg's Java library.
    public JdbcCatalog iceberg()
    {
        JdbcCatalog catalog = new JdbcCatalog(_ -> new LocalFileIo(), null, false);
        catalog.initialize("lake", Map.of("uri", databaseUrl(root), "warehouse", warehouse(root), "jdbc.schema-version", "V1"));
        return catalog;
    }

    public Session session(String property, String value)
    {
        return Session.builder(runner.getDefaultSession()).setCatalogSessionProperty("lake", property, value).build();
    }

    /// In this session, unqualified names go to the bundled connector.
    public Session bundled()
    {
        return Session.builder(runner.getDefaultSession()).setCatalog("bundled").build();
    }

    public List<List<Object>> rows(String sql)
    {
        return rows(runner.getDefaultSession(), sql);
    }

    public List<List<Object>> rows(Session session, String sql)
    {
        return runner.execute(session, sql).getMaterializedRows().stream().map(MaterializedRow::getFields).toList();
    }

    public Object value(String sql)
    {
        return runner.execute(sql).getOnlyValue();
    }

    private static String databaseUrl(Path root)
    {
        return "jdbc:sqlite:" + root.resolve("catalog.db") + "?busy_timeout=30000";
    }

    private static String warehouse(Path root)
    {
        return "file://" + root.resolve("warehouse");
    }
}

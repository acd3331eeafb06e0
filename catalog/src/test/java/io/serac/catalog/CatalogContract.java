package io.serac.catalog;

import com.google.common.base.Throwables;
import com.google.inject.Module;
import io.serac.catalog.backend.CatalogBackend;
import io.serac.catalog.backend.Listed;
import io.serac.catalog.backend.ObjectName;
import io.serac.catalog.backend.TableEntry;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorMaterializedViewDefinition.WhenStaleBehavior;
import io.trino.spi.connector.SchemaTableName;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.view.SQLViewRepresentation;
import org.apache.iceberg.view.ViewMetadata;
import org.testng.annotations.BeforeClass;
import org.testng.annotations.Test;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

import static io.serac.catalog.TestingCatalog.SCHEMA;
import static io.serac.catalog.TestingCatalog.append;
import static io.serac.catalog.TestingCatalog.assertFails;
import static io.serac.catalog.TestingCatalog.definition;
import static io.serac.catalog.TestingCatalog.definitionAt;
import static io.serac.catalog.TestingSession.SESSION;
import static io.serac.common.SeracErrorCode.ICEBERG_CATALOG_ERROR;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/// What every catalog type must do. Where one lacks a feature, the test checks its refusal.
public abstract class CatalogContract
        extends TemporaryFolderTest
{
    protected enum Feature
    {
        VIEWS,
        RENAME_SCHEMA,
        /// Names are independent of folders, so tables can be placed, registered and renamed
        FREE_LOCATIONS,
        MIXED_CASE,
        ANY_NAME,
    }

    protected Map<String, String> properties;
    protected TestingCatalog server;
    protected TestingCatalog otherServer;
    protected SeracCatalog catalog;

    /// Starts whatever the catalog needs, and returns its settings.
    protected abstract Map<String, String> start()
            throws Exception;

    protected abstract Set<Feature> features();

    protected Module fileSystem()
    {
        return TestingCatalog.disk(root);
    }

    protected String elsewhere()
    {
        return "file:///elsewhere/" + UUID.randomUUID();
    }

    protected int committers()
    {
        return 4;
    }

    @BeforeClass
    public final void startServers()
            throws Exception
    {
        properties = start();
        server = newServer(properties);
        otherServer = newServer(properties);
        catalog = server.catalog();
    }

    protected final TestingCatalog newServer(Map<String, String> properties)
    {
        return closeLater(new TestingCatalog(properties, fileSystem()));
    }

    protected final void assertNamesSetting(String key, String wrongValue, String setting)
    {
        assertNamesSetting(TestingCatalog.with(properties, key, wrongValue), setting);
    }

    /// The wrong setting stops no server from starting, and `wrong-secret` appears nowhere in the error.
    protected final void assertNamesSetting(Map<String, String> wrong, String setting)
    {
        SeracCatalog misled = newServer(wrong).catalog();
        assertFails(ICEBERG_CATALOG_ERROR, () -> misled.listNamespaces(SESSION))
                .hasMessageContaining(setting)
                .satisfies(e -> assertThat(Throwables.getStackTraceAsString(e)).doesNotContain("wrong-secret"));
    }

    /// A port that this test holds, and on which nothing listens.
    protected final int closedPort()
            throws IOException
    {
        Socket socket = closeLater(new Socket());
        socket.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        return socket.getLocalPort();
    }

    @Test
    public void testSchemas()
    {
        SchemaTableName name = server.newName();
        String schema = name.getSchemaName();
        assertThat(otherServer.catalog().listNamespaces(SESSION)).contains(schema);
        assertFails(StandardErrorCode.SCHEMA_ALREADY_EXISTS, () -> catalog.createNamespace(SESSION, schema, Optional.empty()));
        server.create(name);
        assertFails(StandardErrorCode.SCHEMA_NOT_EMPTY, () -> catalog.dropNamespace(SESSION, schema));
        catalog.dropTable(SESSION, name);
        catalog.dropNamespace(SESSION, schema);

        assertThat(catalog.namespaceExists(SESSION, schema)).isFalse();
        assertThat(catalog.listNamespaces(SESSION)).doesNotContain(schema);
        assertThat(catalog.listTables(SESSION, Optional.of(schema))).isEmpty();
        assertThat(catalog.loadTable(SESSION, name)).isEmpty();
        assertThat(catalog.loadView(SESSION, name)).isEmpty();
        assertFails(StandardErrorCode.NOT_FOUND, () -> server.create(name));
    }

    @Test
    public void testListingIsCurrent()
    {
        SchemaTableName name = server.newName();
        SchemaTableName view = new SchemaTableName(name.getSchemaName(), "report");
        Optional<String> schema = Optional.of(name.getSchemaName());
        CatalogTable table = otherServer.create(name);
        if (features().contains(Feature.VIEWS)) {
            catalog.createView(SESSION, view, new ViewDefinition(TestingCatalog.SCHEMA, "SELECT 1", Optional.empty(), Optional.empty(), Optional.empty(), Map.of()), false);
            assertThat(catalog.listAll(SESSION, schema).get(view).kind()).isEqualTo(RelationKind.VIEW);
        }
        Listed before = catalog.listAll(SESSION, schema).get(name);
        assertThat(before.kind()).isEqualTo(RelationKind.TABLE);
        assertThat(before.version().isPresent()).isEqualTo(!Set.of("hadoop", "rest").contains(properties.get("iceberg.catalog.type")));
        assertThat(catalog.loadMetadata(SESSION, before).orElseThrow().properties()).doesNotContainKey("comment");

        table.table().updateProperties().set("comment", "new").commit();
        Listed after = catalog.listAll(SESSION, schema).get(name);
        assertThat(catalog.loadMetadata(SESSION, after).orElseThrow().properties()).containsEntry("comment", "new");
    }

    @Test
    public void testRenameSchema()
    {
        SchemaTableName name = server.newName();
        append(server.create(name).table(), 2);
        String renamed = name.getSchemaName() + "_new";
        if (supports(Feature.RENAME_SCHEMA, () -> catalog.renameNamespace(SESSION, name.getSchemaName(), renamed))) {
            assertThat(server.rows(new SchemaTableName(renamed, name.getTableName()))).isEqualTo(2);
            assertThat(catalog.namespaceExists(SESSION, name.getSchemaName())).isFalse();
        }
    }

    @Test
    public void testLocations()
    {
        String schema = server.newSchema() + "_placed";
        String location = elsewhere();
        if (!features().contains(Feature.FREE_LOCATIONS)) {
            assertFails(StandardErrorCode.INVALID_SCHEMA_PROPERTY, () -> catalog.createNamespace(SESSION, schema, Optional.of(location)));
            assertFails(StandardErrorCode.INVALID_TABLE_PROPERTY, () -> server.create(server.newName(), definitionAt(location, Map.of())));
            return;
        }
        catalog.createNamespace(SESSION, schema, Optional.of(location));
        assertThat(Locations.canonical(catalog.namespaceProperties(SESSION, schema).get(SeracCatalog.LOCATION))).isEqualTo(location);
        assertThat(Locations.canonical(server.create(new SchemaTableName(schema, "a")).metadata().location())).matches(location + "/a-\\p{XDigit}{32}");

        CatalogTable placed = server.create(new SchemaTableName(schema, "b"), definitionAt(location + "/b/", Map.of("write.metadata.path", elsewhere() + "/metadata")));
        assertThat(placed.storageHandle()).isEqualTo(TableStorage.at(location + "/b"));
        append(placed.table(), 3);
        otherServer.load(placed.name()).checkWritable();
    }

    @Test
    public void testCreateIsAtomic()
    {
        SchemaTableName name = server.newName();
        Transaction winner = catalog.createTable(SESSION, name, definition(Map.of("format-version", "3", "color", "red")));
        Transaction loser = otherServer.catalog().createTable(SESSION, name, definition(Map.of()));
        append(winner.table(), 5);
        append(loser.table(), 7);
        assertThat(CatalogTable.stagedBy(winner).storageHandle()).isEqualTo(TableStorage.at(winner.table().location()));
        assertThat(catalog.loadTable(SESSION, name)).isEmpty();
        assertThat(catalog.listTables(SESSION, Optional.of(name.getSchemaName()))).isEmpty();

        winner.commitTransaction();
        assertFails(StandardErrorCode.TABLE_ALREADY_EXISTS, loser::commitTransaction);
        assertFails(StandardErrorCode.TABLE_ALREADY_EXISTS, () -> server.create(name));
        assertThat(otherServer.rows(name)).isEqualTo(5);
        assertThat(otherServer.load(name).metadata().formatVersion()).isEqualTo(3);
        assertThat(otherServer.load(name).metadata().properties()).containsEntry("color", "red");
        assertThat(catalog.listTables(SESSION, Optional.empty())).contains(name);
    }

    @Test
    public void testReplaceKeepsHistory()
    {
        SchemaTableName name = server.newName();
        catalog.createOrReplaceTable(SESSION, name, definition(Map.of())).commitTransaction();
        append(server.load(name).table(), 5);

        Schema schema = new Schema(Types.NestedField.optional(1, "text", Types.StringType.get()));
        Transaction replace = catalog.createOrReplaceTable(SESSION, name, new TableDefinition(schema, PartitionSpec.unpartitioned(), SortOrder.builderFor(schema).asc("text").build(), Optional.empty(), Map.of()));
        append(replace.table(), 1);
        assertThat(otherServer.rows(name)).isEqualTo(5);
        replace.commitTransaction();

        TableMetadata replaced = otherServer.load(name).metadata();
        assertThat(otherServer.rows(name)).isEqualTo(1);
        assertThat(replaced.snapshots()).hasSize(2);
        assertThat(replaced.schema().columns()).extracting(Types.NestedField::name).containsExactly("text");
        assertThat(replaced.sortOrder().isSorted()).isTrue();
    }

    @Test
    public void testStaleCommitFails()
    {
        SchemaTableName name = server.newName();
        CatalogTable stale = server.create(name);
        TableOperations operations = ((HasTableOperations) stale.table()).operations();
        otherServer.load(name).table().updateSchema().addColumn("first", Types.LongType.get()).commit();

        assertThat(operations.current()).isSameAs(stale.metadata());
        assertThatThrownBy(() -> stale.table().updateSchema().addColumn("second", Types.LongType.get()).commit()).isInstanceOf(CommitFailedException.class);
        assertThat(operations.refresh().schema().columns()).extracting(Types.NestedField::name).containsExactly("id", "first");
        assertThat(operations.refresh()).isSameAs(operations.current());
    }

    @Test
    public void testConcurrentCommits()
            throws Exception
    {
        SchemaTableName name = server.newName();
        server.create(name, definition(Map.of("commit.retry.num-retries", "1000", "commit.retry.min-wait-ms", "20", "commit.retry.max-wait-ms", "400")));
        try (ExecutorService executor = Executors.newFixedThreadPool(committers())) {
            List<Future<?>> commits = new ArrayList<>();
            for (int index = 0; index < committers(); index++) {
                Table table = (index % 2 == 0 ? server : otherServer).load(name).table();
                long rows = 1L << index;
                commits.add(executor.submit(() -> append(table, rows)));
            }
            for (Future<?> commit : commits) {
                commit.get();
            }
        }
        assertThat(server.rows(name)).isEqualTo((1L << committers()) - 1);
    }

    @Test
    public void testDropKeepsDataAndRecreatedTableIsNew()
            throws IOException
    {
        SchemaTableName name = server.newName();
        CatalogTable old = server.create(name);
        append(old.table(), 1);
        String dataFile = old.table().locationProvider().newDataLocation("kept.parquet");
        old.storage().fileIo().newOutputFile(dataFile).create().close();
        assertThat(server.rows(name)).isEqualTo(1);

        otherServer.catalog().dropTable(SESSION, name);
        assertThat(catalog.loadTable(SESSION, name)).isEmpty();
        assertThat(old.storage().fileIo().newInputFile(dataFile).exists()).isTrue();
        assertFails(StandardErrorCode.NOT_FOUND, () -> catalog.dropTable(SESSION, name));
        assertFails(StandardErrorCode.TABLE_NOT_FOUND, () -> append(old.table(), 1));

        append(otherServer.create(name, definitionAt(old.metadata().location(), Map.of())).table(), 2);
        assertFails(StandardErrorCode.TRANSACTION_CONFLICT, () -> append(old.table(), 1));
        assertThatThrownBy(() -> old.table().updateSchema().addColumn("late", Types.LongType.get()).commit()).isInstanceOf(CommitFailedException.class);
        assertThat(server.rows(name)).isEqualTo(2);
        assertThat(server.load(name).identity()).isNotEqualTo(old.identity());
    }

    @Test
    public void testRenameTable()
    {
        SchemaTableName name = server.newName();
        SchemaTableName target = server.newName();
        append(server.create(name).table(), 4);
        if (supports(Feature.FREE_LOCATIONS, () -> catalog.renameTable(SESSION, name, target))) {
            assertThat(catalog.loadTable(SESSION, name)).isEmpty();
            append(server.load(target).table(), 1);
            assertThat(otherServer.rows(target)).isEqualTo(5);
            server.create(name);
            assertFails(StandardErrorCode.TABLE_ALREADY_EXISTS, () -> catalog.renameTable(SESSION, name, target));
        }
    }

    @Test
    public void testRegister()
    {
        SchemaTableName name = server.newName();
        CatalogTable table = server.create(name, definition(Map.of("write.metadata.compression-codec", "gzip")));
        append(table.table(), 1);
        String earlier = Locations.fileName(server.load(name).metadata().metadataFileLocation());
        append(table.table(), 2);
        if (supports(Feature.FREE_LOCATIONS, () -> catalog.unregisterTable(SESSION, name))) {
            assertThat(catalog.loadTable(SESSION, name)).isEmpty();
        }
        SchemaTableName adopted = server.newName();
        if (supports(Feature.FREE_LOCATIONS, () -> catalog.registerTable(SESSION, adopted, table.metadata().location(), Optional.empty()))) {
            append(otherServer.load(adopted).table(), 4);
            assertThat(server.rows(adopted)).isEqualTo(7);
            catalog.registerTable(SESSION, name, table.metadata().location() + "/", Optional.of(earlier));
            assertThat(server.rows(name)).isEqualTo(1);
            assertFails(StandardErrorCode.TABLE_ALREADY_EXISTS, () -> catalog.registerTable(SESSION, name, table.metadata().location(), Optional.empty()));
        }
    }

    @Test
    public void testNamesStayText()
    {
        String schema = server.newSchema();
        String folder = Locations.parent(server.create(new SchemaTableName(schema, "plain")).metadata().location());
        for (String text : List.of("..", "../up", "a/b", "it's \"100%\" a_b", "plai_", "plain.x")) {
            SchemaTableName name = new SchemaTableName(schema, text);
            assertThat(catalog.loadTable(SESSION, name)).as(text).isEmpty();
            try {
                append(server.create(name).table(), 1);
            }
            catch (TrinoException e) {
                assertThat(features()).as("%s", e.getMessage()).doesNotContain(Feature.ANY_NAME);
                assertThat(e).hasMessageContaining(text);
                continue;
            }
            assertThat(Locations.parent(Locations.canonical(server.load(name).metadata().location()))).isEqualTo(Locations.canonical(folder));
            assertThat(catalog.listTables(SESSION, Optional.of(schema))).contains(name);
            assertThat(otherServer.rows(name)).isEqualTo(1);
        }
    }

    @Test
    public void testMixedCaseNames()
    {
        String schema = server.newSchema() + "_mixed";
        String namespace = schema.toUpperCase(Locale.ROOT);
        SchemaTableName name = new SchemaTableName(schema, "orders");
        server.get(CatalogBackend.class).directory().createNamespace(SESSION, namespace, Map.of());
        createAsSpelled(new ObjectName(namespace, "Orders"));

        assertThat(catalog.listNamespaces(SESSION)).contains(schema);
        assertThat(catalog.listTables(SESSION, Optional.of(schema))).containsExactly(name);
        append(server.load(name).table(), 3);
        assertThat(otherServer.rows(name)).isEqualTo(3);
        assertFails(StandardErrorCode.TABLE_ALREADY_EXISTS, () -> server.create(name));
        if (features().contains(Feature.MIXED_CASE)) {
            createAsSpelled(new ObjectName(namespace, "ORDERS"));
            assertFails(StandardErrorCode.AMBIGUOUS_NAME, () -> server.load(name)).hasMessageContaining("[ORDERS, Orders]");
            assertFails(StandardErrorCode.AMBIGUOUS_NAME, () -> catalog.dropTable(SESSION, name));
        }
    }

    @Test
    public void testMaterializedViews()
    {
        SchemaTableName name = server.newName();
        SchemaTableName storage = new SchemaTableName(name.getSchemaName(), Materialization.newStorageName());
        Materialization materialization = new Materialization(Optional.of(storage), Optional.of(Duration.ofHours(1)), WhenStaleBehavior.FAIL);
        if (supports(Feature.VIEWS, () -> catalog.checkCanCreateView(SESSION, name))) {
            server.create(storage);
            catalog.createView(SESSION, name, materialization.addTo(new ViewDefinition(SCHEMA, "SELECT 1", Optional.empty(), Optional.empty(), Optional.empty(), Map.of())), false);
            assertThat(otherServer.catalog().loadView(SESSION, name).flatMap(Materialization::of)).contains(materialization);
            assertThat(otherServer.catalog().listAll(SESSION, Optional.of(name.getSchemaName())).get(name).kind()).isEqualTo(RelationKind.MATERIALIZED_VIEW);
        }
    }

    @Test
    public void testViews()
    {
        SchemaTableName name = server.newName();
        Optional<String> schema = Optional.of(name.getSchemaName());
        ViewDefinition first = new ViewDefinition(SCHEMA, "SELECT id FROM a", Optional.of("lake"), Optional.of("sales"), Optional.empty(), Map.of("comment", "first"));
        if (!supports(Feature.VIEWS, () -> catalog.createView(SESSION, name, first, false))) {
            assertThat(catalog.listViews(SESSION, schema)).isEmpty();
            return;
        }
        ViewMetadata view = otherServer.catalog().loadView(SESSION, name).orElseThrow();
        assertThat(sql(view)).isEqualTo("SELECT id FROM a");
        assertThat(view.schema().sameSchema(SCHEMA)).isTrue();
        assertThat(view.currentVersion().defaultCatalog()).isEqualTo("lake");
        assertThat(view.currentVersion().defaultNamespace().levels()).containsExactly("sales");
        assertThat(view.properties()).containsEntry("comment", "first");
        assertThat(catalog.listViews(SESSION, schema)).containsExactly(name);
        assertThat(catalog.listTables(SESSION, schema)).isEmpty();
        assertThat(catalog.loadTable(SESSION, name)).isEmpty();
        assertFails(StandardErrorCode.ALREADY_EXISTS, () -> catalog.createView(SESSION, name, first, false));
        assertFails(StandardErrorCode.ALREADY_EXISTS, () -> server.create(name));
        assertFails(StandardErrorCode.NOT_FOUND, () -> catalog.dropTable(SESSION, name));
        assertFails(StandardErrorCode.SCHEMA_NOT_EMPTY, () -> catalog.dropNamespace(SESSION, name.getSchemaName()));

        catalog.createView(SESSION, name, new ViewDefinition(SCHEMA, "SELECT id FROM b", Optional.empty(), Optional.empty(), Optional.empty(), Map.of()), true);
        assertThat(catalog.loadView(SESSION, name).orElseThrow().properties()).doesNotContainKey("comment");
        catalog.updateView(SESSION, name, current -> ViewMetadata.buildFrom(current).setProperties(Map.of("comment", "second")).build());
        SchemaTableName renamed = server.newName();
        catalog.renameView(SESSION, name, renamed);
        view = otherServer.catalog().loadView(SESSION, renamed).orElseThrow();
        assertThat(sql(view)).isEqualTo("SELECT id FROM b");
        assertThat(view.properties()).containsEntry("comment", "second");

        server.create(name);
        assertThat(catalog.loadView(SESSION, name)).isEmpty();
        assertFails(StandardErrorCode.TABLE_ALREADY_EXISTS, () -> catalog.createView(SESSION, name, first, true));
        catalog.dropView(SESSION, renamed);
        assertThat(catalog.loadView(SESSION, renamed)).isEmpty();
    }

    @Test
    public void testPropertiesLoadNoClass()
    {
        CatalogTable table = server.create(server.newName(), definition(Map.of("write.location-provider.impl", "example.Missing")));
        assertThat(table.table().locationProvider().newDataLocation("a")).isEqualTo(table.metadata().location() + "/data/a");
    }

    private void createAsSpelled(ObjectName name)
    {
        TableEntry entry = server.get(CatalogBackend.class).table(SESSION, name);
        entry.commit(null, entry.stage(definition(Map.of())).metadata());
    }

    private boolean supports(Feature feature, Runnable use)
    {
        if (!features().contains(feature)) {
            assertFails(StandardErrorCode.NOT_SUPPORTED, use::run);
            return false;
        }
        use.run();
        return true;
    }

    private static String sql(ViewMetadata view)
    {
        return ((SQLViewRepresentation) view.currentVersion().representations().getFirst()).sql();
    }
}

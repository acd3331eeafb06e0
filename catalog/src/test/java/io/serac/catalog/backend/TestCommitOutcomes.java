package io.serac.catalog.backend;

import com.google.common.reflect.Reflection;
import io.serac.catalog.CatalogConfig;
import io.serac.catalog.CatalogErrors;
import io.serac.catalog.CatalogTable;
import io.serac.catalog.SeracCatalog;
import io.serac.catalog.StorageFactory;
import io.serac.catalog.StorageRights;
import io.serac.catalog.TemporaryFolderTest;
import io.serac.catalog.TestingCatalog;
import io.trino.spi.connector.SchemaTableName;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.testng.annotations.BeforeClass;
import org.testng.annotations.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;

import static io.serac.catalog.TestingCatalog.append;
import static io.serac.catalog.TestingCatalog.assertFails;
import static io.serac.catalog.TestingCatalog.definition;
import static io.serac.catalog.TestingSession.SESSION;
import static io.serac.common.SeracErrorCode.ICEBERG_CATALOG_ERROR;
import static io.serac.common.SeracErrorCode.ICEBERG_COMMIT_STATE_UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/// A metastore whose swap misbehaves in each way that a network allows.
public class TestCommitOutcomes
        extends TemporaryFolderTest
{
    private TestingCatalog server;

    @BeforeClass
    public void start()
    {
        server = closeLater(new TestingCatalog(TestingCatalog.sqlite(root), TestingCatalog.disk(root)));
    }

    @Test
    public void testAnswerLostWhileAnotherWriterAppends()
    {
        SchemaTableName name = server.newName();
        SeracCatalog catalog = faulty(swap -> {
            swap.getAsBoolean();
            append(server.load(name).table(), 10);
            throw new IllegalStateException("timed out");
        });
        Transaction create = catalog.createTable(SESSION, name, definition(Map.of()));
        append(create.table(), 1);
        create.commitTransaction();
        append(catalog.loadTable(SESSION, name).orElseThrow().table(), 100);
        assertThat(server.rows(name)).isEqualTo(121);
    }

    @Test
    public void testRepeatedRequestCollidesWithItself()
    {
        SchemaTableName name = server.create(server.newName()).name();
        append(faulty(swap -> swap.getAsBoolean() && swap.getAsBoolean()).loadTable(SESSION, name).orElseThrow().table(), 1);
        assertThat(server.rows(name)).isEqualTo(1);
    }

    @Test
    public void testRequestArrivesAfterTimeout()
    {
        SchemaTableName name = server.create(server.newName()).name();
        List<BooleanSupplier> delayed = new ArrayList<>();
        Table table = faulty(swap -> {
            delayed.add(swap);
            throw new IllegalStateException("timed out");
        }).loadTable(SESSION, name).orElseThrow().table();
        assertThatThrownBy(() -> append(table, 1)).isInstanceOfSatisfying(CommitStateUnknownException.class, e ->
                assertThat(CatalogErrors.translate("insert into", name, e).getErrorCode()).isEqualTo(ICEBERG_COMMIT_STATE_UNKNOWN.toErrorCode()));

        assertThat(delayed).singleElement().matches(BooleanSupplier::getAsBoolean);
        assertThat(server.rows(name)).isEqualTo(1);
    }

    @Test
    public void testRefusalLeavesNoFile()
            throws IOException
    {
        CatalogTable table = server.create(server.newName());
        SeracCatalog catalog = faulty(_ -> {
            throw new CommitRejectedException(ICEBERG_CATALOG_ERROR, "read-only");
        });
        assertFails(ICEBERG_CATALOG_ERROR, () -> append(catalog.loadTable(SESSION, table.name()).orElseThrow().table(), 1));
        Path file = path(table.metadata().metadataFileLocation());
        try (Stream<Path> files = Files.list(file.getParent())) {
            assertThat(files).containsExactly(file);
        }
    }

    private SeracCatalog faulty(Predicate<BooleanSupplier> fault)
    {
        Metastore real = server.get(Metastore.class);
        Metastore metastore = Reflection.newProxy(Metastore.class, (_, method, arguments) -> {
            if (!method.getName().equals("swap")) {
                return method.invoke(real, arguments);
            }
            return fault.test(() -> real.swap(SESSION, (ObjectName) arguments[1], ((Optional<?>) arguments[2]).map(String.class::cast), (StoredMetadata) arguments[3]));
        });
        StorageFactory storages = server.get(StorageFactory.class);
        MetadataCache cache = new MetadataCache(new CatalogConfig());
        return new SeracCatalog(new MetastoreBackend(metastore, storages, cache, server.get(DefaultLocations.class)), storages, cache, server.get(StorageRights.class));
    }
}

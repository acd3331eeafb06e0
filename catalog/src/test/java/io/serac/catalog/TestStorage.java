package io.serac.catalog;

import io.airlift.json.JsonCodec;
import io.trino.filesystem.local.LocalFileSystemConfig;
import io.trino.filesystem.local.LocalFileSystemFactory;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.io.InputFile;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

import java.util.List;
import java.util.Map;
import java.util.Optional;

import static io.serac.catalog.TestingCatalog.assertFails;
import static io.serac.catalog.TestingSession.SESSION;
import static io.serac.common.SeracErrorCode.ICEBERG_FILESYSTEM_ERROR;
import static io.serac.common.SeracErrorCode.ICEBERG_MISSING_METADATA;
import static io.serac.common.SeracErrorCode.ICEBERG_UNSAFE_OPERATION;
import static org.assertj.core.api.Assertions.assertThat;

public class TestStorage
        extends TemporaryFolderTest
{
    private static final String COPY = "file:///copy/t/metadata";

    /// The recorded location, `write.metadata.path`, the metadata's actual folder, a recorded file, and where that is.
    @DataProvider
    public Object[][] moved()
    {
        return new Object[][] {
                {"file:///old/t", "", COPY, "file:/old/t/data/a", "file:///copy/t/data/a"},
                {"/old/t", "", COPY, "hdfs://host:20500/old/t/data/a", "file:///copy/t/data/a"},
                {"hdfs://host:20500/old/t", "", COPY, "/old/t/data/a", "file:///copy/t/data/a"},
                {"s3a://bucket/t/", "", COPY, "s3://bucket/t//data/a", "file:///copy/t//data/a"},
                {"s3://bucket", "", COPY, "s3://bucket/data/a", "file:///copy/t/data/a"},
                {"./old/t", "", COPY, "old/t/data/a", "file:///copy/t/data/a"},
                {"file://old/t", "", COPY, "file://old/t/data/a", "file:///copy/t/data/a"},
                {"/old/t", "", "s3://bucket/old/t/metadata", "/old/t/data/a", "s3://bucket/old/t/data/a"},
                {"/old/t", "", "file:///old/t/backup/metadata", "/old/t/data/a", "file:///old/t/backup/data/a"},
                {"/old/t", "/old/t/versions", "file:///copy/t/versions", "/old/t/data/a", "file:///copy/t/data/a"},
                {"/old/t", "/old/versions/t", "file:///copy/versions/t", "/old/t/data/a", "file:///copy/t/data/a"},
                // Imported from outside the table
                {"file:///old/t", "", COPY, "file:///old/t2/a", "file:///old/t2/a"},
        };
    }

    @DataProvider
    public Object[][] inPlace()
    {
        return new Object[][] {
                {"/t", "", "file:///t/metadata", "/t/data/a", "file:///t/data/a"},
                {"s3a://bucket/t/", "", "s3://bucket/t/metadata", "s3a://bucket/t//data/a", "s3a://bucket/t//data/a"},
                {"/t", "", "hdfs://host/t/metadata", "/t/data/a", "hdfs://host/t/data/a"},
                {"hdfs://host/t", "", "hdfs://host/t/metadata", "/t/data/a", "hdfs://host/t/data/a"},
                {"file:///t", "file:/other/metadata/", "file:///other/metadata", "file:///t/data/a", "file:///t/data/a"},
                {"file:///t", "file:///other", "file:///t/metadata", "data/a", "file:///t/data/a"},
                {"file:///t", "", "file:///backups", "file:///t/data/a", "file:///t/data/a"},
        };
    }

    @Test(dataProvider = "moved")
    public void testMoved(String location, String metadataPath, String found, String recorded, String expected)
    {
        TableStorage table = handle(location, metadataPath, found);
        assertThat(table.move()).isPresent();
        assertThat(storage(table).resolve(recorded)).hasToString(expected);
    }

    @Test(dataProvider = "inPlace")
    public void testInPlace(String location, String metadataPath, String found, String recorded, String expected)
    {
        TableStorage table = handle(location, metadataPath, found);
        assertThat(table.move()).isEmpty();
        assertThat(storage(table).resolve(recorded)).hasToString(expected);
    }

    @Test
    public void testFileIo()
    {
        Storage storage = storage(handle("s3://bucket/t", "", COPY));
        InputFile missing = storage.fileIo().newInputFile("s3a://bucket/t/metadata/a.avro");
        assertThat(storage.isLocal()).isTrue();
        assertThat(missing.location()).isEqualTo("s3a://bucket/t/metadata/a.avro");
        assertFails(ICEBERG_MISSING_METADATA, missing::newStream).hasMessageContaining(COPY + "/a.avro");
        assertFails(ICEBERG_FILESYSTEM_ERROR, () -> storage.fileIo().newInputFile("file:///../outside")).hasMessageContaining("file:///../outside");
        assertFails(ICEBERG_UNSAFE_OPERATION, () -> storage.fileIo().newOutputFile(missing.location()));
        assertFails(ICEBERG_UNSAFE_OPERATION, () -> storage.fileIo().deleteFile(missing.location()));
    }

    @Test
    public void testOlderDataPathProperties()
    {
        assertThat(Storage.locationProvider("/t", Map.of("write.folder-storage.path", "/f", "write.object-storage.path", "/o")).newDataLocation("a")).isEqualTo("/f/a");
        assertThat(Storage.locationProvider("/w/t", Map.of("write.object-storage.enabled", "true", "write.object-storage.path", "/o")).newDataLocation("a")).startsWith("/o/");
    }

    @Test
    public void testSharedDataFolderIsLaidOutAsIcebergDoes()
    {
        for (String table : List.of("s3://bucket/warehouse/db/t", "file:///warehouse/db/t/", "/db/t")) {
            for (String partitionFolders : List.of("true", "false")) {
                Map<String, String> properties = Map.of("write.object-storage.enabled", "true", "write.data.path", "s3://data/all/", "write.object-storage.partitioned-paths", partitionFolders);
                assertThat(Storage.locationProvider(table, properties)).isInstanceOf(SharedFolderLocations.class)
                        .returns(LocationProviders.locationsFor(table, properties).newDataLocation("k=1/a.parquet"), locations -> locations.newDataLocation("k=1/a.parquet"));
            }
        }
    }

    private Storage storage(TableStorage table)
    {
        JsonCodec<TableStorage> codec = JsonCodec.jsonCodec(TableStorage.class);
        return new StorageFactory(new LocalFileSystemFactory(root), Optional.of(new LocalFileSystemConfig()), Optional.empty()).create(SESSION.getIdentity(), codec.fromJson(codec.toJson(table)), Optional.empty());
    }

    private static TableStorage handle(String location, String metadataPath, String found)
    {
        TableMetadata metadata = TestingCatalog.definition(metadataPath.isEmpty() ? Map.of() : Map.of("write.metadata.path", metadataPath)).toMetadata(location);
        return TableStorage.of(TableMetadataParser.fromJson(found + "/v1.metadata.json", TableMetadataParser.toJson(metadata)));
    }
}

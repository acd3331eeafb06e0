package io.serac.plugin.write;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import io.serac.plugin.LocalFileIo;
import io.trino.client.FailureException;
import io.trino.testing.QueryFailedException;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.serac.plugin.TestingLake.lake;
import static io.serac.plugin.write.Readers.filesUnder;
import static io.serac.plugin.write.Readers.rows;
import static io.serac.plugin.write.Readers.run;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

/// A small table with a history and deletes, which can be put back as it was in a few milliseconds.
final class Specimen
{
    private static final JdbcCatalog CATALOG = lake().iceberg();
    private static final AtomicInteger TABLES = new AtomicInteger();

    private final String name = "specimen_" + TABLES.incrementAndGet();
    private final TableIdentifier identifier = TableIdentifier.of("db", name);
    private final String location = "file://" + lake().root().resolve(name);
    private final Map<Path, byte[]> files = new HashMap<>();
    private final Optional<String> metadataFile;

    /// @param formatVersion zero for a table that does not exist yet
    Specimen(int formatVersion)
            throws IOException
    {
        if (formatVersion > 0) {
            run(sql("CREATE TABLE $table WITH (location = '$location', partitioning = ARRAY['p'], format_version = " + formatVersion
                            + ") AS SELECT * FROM (VALUES (1, 0), (2, 0), (3, 0), (4, 2)) t(k, p)"),
                    sql("DELETE FROM $table WHERE p = 2"),
                    sql("INSERT INTO $table VALUES (5, 0), (6, 1)"),
                    sql("DELETE FROM $table WHERE k = 2"));
            // An append then reads manifests too
            table().updateProperties().set(TableProperties.MANIFEST_MIN_MERGE_COUNT, "2").commit();
        }
        for (Path file : filesUnder(location)) {
            files.put(file, Files.readAllBytes(file));
        }
        metadataFile = currentMetadataFile();
    }

    String sql(String template)
    {
        return template.replace("$table", name).replace("$location", location);
    }

    Table table()
    {
        return CATALOG.loadTable(identifier);
    }

    Optional<String> currentMetadataFile()
    {
        return CATALOG.tableExists(identifier) ? Optional.of(((BaseTable) table()).operations().current().metadataFileLocation()) : Optional.empty();
    }

    boolean isUnchanged()
    {
        return currentMetadataFile().equals(metadataFile) && lostFiles().isEmpty();
    }

    Set<Path> lostFiles()
    {
        return Sets.difference(files.keySet(), Set.copyOf(filesUnder(location)));
    }

    Set<Path> newFiles()
    {
        return Sets.difference(Set.copyOf(filesUnder(location)), files.keySet());
    }

    /// All that two runs of a statement must agree on. It fails if a snapshot lacks a file.
    List<Object> state()
            throws IOException
    {
        if (!CATALOG.tableExists(identifier)) {
            return List.of();
        }
        Table table = table();
        Set<ManifestFile> manifests = Streams.stream(table.snapshots()).flatMap(snapshot -> snapshot.allManifests(table.io()).stream()).collect(toImmutableSet());
        for (ManifestFile manifest : manifests) {
            try (ManifestReader<? extends ContentFile<?>> reader = manifest.content() == ManifestContent.DATA
                    ? ManifestFiles.read(manifest, table.io(), table.specs())
                    : ManifestFiles.readDeleteManifest(manifest, table.io(), table.specs())) {
                reader.forEach(file -> assertThat(LocalFileIo.path(file.location())).hasSize(file.fileSizeInBytes()));
            }
        }
        table.statisticsFiles().forEach(file -> assertThat(LocalFileIo.path(file.path())).hasSize(file.fileSizeInBytes()));
        return List.of(table.schema().toString(), table.refs().keySet(), Iterables.size(table.snapshots()), rows("SELECT * FROM %s ORDER BY k".formatted(name)));
    }

    void restore(Path file)
            throws IOException
    {
        Files.write(file, requireNonNull(files.get(file)));
    }

    void reset()
            throws IOException
    {
        for (Path file : lostFiles()) {
            restore(file);
        }
        if (!currentMetadataFile().equals(metadataFile)) {
            CATALOG.dropTable(identifier, false);
            metadataFile.ifPresent(file -> CATALOG.registerTable(identifier, file));
        }
        for (Path file : newFiles()) {
            Files.deleteIfExists(file);
        }
    }

    static String errorName(QueryFailedException failure)
    {
        return ((FailureException) requireNonNull(failure.getCause())).getFailureInfo().getErrorInfo().getName();
    }
}

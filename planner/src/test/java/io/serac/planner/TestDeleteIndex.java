package io.serac.planner;

import com.google.common.collect.Streams;
import io.serac.common.filter.Filter;
import io.serac.planner.manifest.Longs;
import io.serac.planner.manifest.ManifestEntry;
import io.serac.planner.split.ScanFile;
import io.serac.planner.split.ScanFiles;
import io.serac.planner.summary.Aggregate;
import io.serac.planner.summary.AggregatePlan;
import io.serac.planner.summary.TopN;
import io.serac.planner.summary.TopNFiles;
import io.trino.spi.connector.SortOrder;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;
import org.testng.annotations.Test;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.spi.type.BigintType.BIGINT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

public class TestDeleteIndex
{
    @Test
    public void testSameAssignmentAsIceberg()
            throws IOException
    {
        int assigned = 0;
        List<ModelTable> models = RandomTables.forSeeds(30, TestDeleteIndex::tableWithDeletes);
        for (int seed = 0; seed < models.size(); seed++) {
            RandomTables random = new RandomTables(seed);
            ModelTable model = models.get(seed);
            Map<String, Set<String>> expected = new HashMap<>();
            Map<String, List<Long>> lineage = new HashMap<>();
            try (CloseableIterable<FileScanTask> tasks = model.iceberg().newScan().planFiles()) {
                for (FileScanTask task : tasks) {
                    expected.put(task.file().location(), task.deletes().stream().map(DeleteFile::location).collect(toImmutableSet()));
                    lineage.put(task.file().location(), List.of(task.file().dataSequenceNumber(), requireNonNullElse(task.file().firstRowId(), Longs.ABSENT)));
                    assigned += task.deletes().size();
                }
            }
            for (int round = 0; round < 10; round++) {
                Scan scan = model.scan(round == 0 ? Filter.all() : random.filter(model));
                List<ScanFile> files = ModelTable.plan(scan);
                assertThat(ScanFiles.encode(files, Optional.empty()).decode()).isEqualTo(files);
                assertThat(round > 0 || files.size() == expected.size()).isTrue();
                for (ScanFile file : files) {
                    String path = file.file().path();
                    assertThat(deletes(scan, file)).as("seed %s, %s", seed, scan.filter()).isEqualTo(expected.get(path));
                    assertThat(file.deletes().any()).isEqualTo(!deletes(scan, file).isEmpty());
                    assertThat(List.of(file.lineage().dataSequenceNumber(), file.lineage().firstRowId())).isEqualTo(lineage.get(path));
                }
            }
        }
        assertThat(assigned).isGreaterThan(500);
    }

    @Test
    public void testFilesWithDeletesProveNothing()
    {
        ModelTable model = new ModelTable(2, List.of(ColumnKind.LONG));
        model.append(ModelTable.Detail.FULL, 1L, 2L);
        model.append(ModelTable.Detail.FULL, 3L, 4L);
        model.append(ModelTable.Detail.FULL, 5L, 6L);
        List<String> paths = List.copyOf(model.rows().keySet());
        // The delete file's bounds on paths leave the last data file out
        model.iceberg().newRowDelta().addDeletes(deleteFile(model, model.iceberg().spec()).ofPositionDeletes().withMetrics(pathBounds(paths.get(0), paths.get(1))).build()).commit();
        Scan scan = model.scan(Filter.all());

        AggregatePlan plan = AggregatePlan.of(scan, List.of(new Aggregate(Aggregate.Function.COUNT, Optional.empty()))).orElseThrow();
        assertThat(BIGINT.getLong(plan.partials().getFirst(), 0)).isEqualTo(2);
        assertThat(plan.uncounted().stream().map(file -> file.file().path())).containsExactlyInAnyOrder(paths.get(0), paths.get(1));

        TopN first = new TopN(model.column("c1"), SortOrder.ASC_NULLS_LAST, 1, false);
        assertThat(Streams.stream(new TopNFiles(scan, scan.dataFiles(List.of(first.column())), first)).map(file -> file.file().path())).containsExactlyElementsOf(paths);
    }

    private static Set<String> deletes(Scan scan, ScanFile file)
    {
        long sequenceNumber = file.lineage().dataSequenceNumber();
        Stream<ManifestEntry> shared = Stream.concat(
                scan.deletes().sharedPositionDeletes(utf8Slice(file.file().path()), file.partition(), sequenceNumber).filter(_ -> file.deletes().sharedPositions()),
                scan.deletes().equalityScopes(file.partition(), sequenceNumber).stream().flatMap(List::stream).filter(delete -> delete.dataSequenceNumber() > sequenceNumber));
        return Stream.concat(file.deletes().own().stream().map(delete -> delete.file().path()), shared.map(delete -> delete.path().toStringUtf8())).collect(toImmutableSet());
    }

    /// Starts at format version 1, and is upgraded on the way so that vectors meet older position deletes.
    private static ModelTable tableWithDeletes(RandomTables random)
    {
        ModelTable model = new ModelTable(1, List.of(ColumnKind.FLAG, ColumnKind.INT, random.pick(List.of(ColumnKind.TEXT, ColumnKind.DECIMAL, ColumnKind.FLOAT, ColumnKind.DATE))));
        Table table = model.iceberg();
        List<DataFile> files = new ArrayList<>(random.files(model));
        AppendFiles append = table.newAppend();
        files.forEach(append::appendFile);
        append.commit();
        Set<String> withVector = new HashSet<>();
        int firstStepOfVersion3 = random.below(8);
        for (int step = 0; step < 6; step++) {
            table.updateProperties().set(TableProperties.FORMAT_VERSION, step < firstStepOfVersion3 ? "2" : "3").commit();
            random.evolveSpec(model);
            RowDelta delta = table.newRowDelta();
            for (DataFile file : random.files(model)) {
                delta.addRows(file);
                files.add(file);
            }
            for (int delete = 0; delete < 3; delete++) {
                DataFile target = random.pick(files);
                FileMetadata.Builder builder = deleteFile(model, requireNonNull(table.specs().get(target.specId()))).withPartition(target.partition());
                if (random.below(3) == 0) {
                    delta.addDeletes(builder.ofEqualityDeletes(2).build());
                }
                else if (step < firstStepOfVersion3) {
                    delta.addDeletes(switch (random.below(3)) {
                        case 0 -> builder.ofPositionDeletes().withReferencedDataFile(target.location()).build();
                        case 1 -> builder.ofPositionDeletes().withMetrics(pathBounds(target.location(), target.location())).build();
                        default -> builder.ofPositionDeletes().build();
                    });
                }
                else if (withVector.add(target.location())) {
                    delta.addDeletes(builder.ofPositionDeletes().withFormat(FileFormat.PUFFIN).withReferencedDataFile(target.location()).withContentOffset(4).withContentSizeInBytes(40).build());
                }
            }
            delta.commit();
            if (random.below(4) == 0) {
                table.rewriteManifests().clusterBy(_ -> 0).commit();
            }
        }
        if (random.below(2) == 0) {
            table.updateSchema().updateColumn("c2", Types.LongType.get()).commit();
        }
        return model;
    }

    private static FileMetadata.Builder deleteFile(ModelTable model, PartitionSpec spec)
    {
        return FileMetadata.deleteFileBuilder(spec).withPath(model.newPath()).withFormat(FileFormat.PARQUET).withFileSizeInBytes(50).withRecordCount(1);
    }

    private static Metrics pathBounds(String lower, String upper)
    {
        int id = DeleteIndex.DELETED_PATH.id();
        return new Metrics(1L, null, null, null, null, Map.of(id, ByteBuffer.wrap(lower.getBytes(UTF_8))), Map.of(id, ByteBuffer.wrap(upper.getBytes(UTF_8))));
    }
}

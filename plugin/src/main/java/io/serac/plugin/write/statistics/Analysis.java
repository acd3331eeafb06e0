package io.serac.plugin.write.statistics;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.inject.Inject;
import io.serac.catalog.CatalogTable;
import io.serac.plugin.commit.Commits;
import io.serac.plugin.connector.Extensions;
import io.serac.plugin.connector.TransactionState;
import io.serac.plugin.table.SeracTableHandle;
import io.serac.plugin.table.TableVersion;
import io.serac.plugin.table.UnreadableTableHandle;
import io.serac.plugin.write.file.OutputFiles;
import io.serac.plugin.write.file.WriteTarget;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorAnalyzeMetadata;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.expression.FunctionName;
import io.trino.spi.session.PropertyMetadata;
import io.trino.spi.statistics.ColumnStatisticMetadata;
import io.trino.spi.statistics.ComputedStatistics;
import io.trino.spi.statistics.TableStatisticsMetadata;
import io.trino.spi.type.ArrayType;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.types.Types.NestedField;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.trino.spi.StandardErrorCode.INVALID_ANALYZE_PROPERTY;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.type.VarbinaryType.VARBINARY;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Objects.requireNonNull;

/// `ANALYZE`, on the coordinator.
public record Analysis(Commits commits)
        implements Extensions.Properties
{
    private static final String COLUMNS = "columns";

    @Inject
    public Analysis {}

    @Override
    public List<PropertyMetadata<?>> analyze()
    {
        return List.of(new PropertyMetadata<>(COLUMNS, "The columns to analyze; all, if not given", new ArrayType(VARCHAR), List.class, null, false, value -> (List<?>) value, value -> value));
    }

    public ConnectorAnalyzeMetadata plan(ConnectorSession session, TransactionState transaction, ConnectorTableHandle handle, Map<String, Object> properties)
    {
        UnreadableTableHandle.checkReadable(handle);
        if (!(handle instanceof SeracTableHandle scan)) {
            throw new TrinoException(NOT_SUPPORTED, "Cannot analyze " + handle);
        }
        transaction.table(session, scan.version().name()).checkWritable();
        Map<String, NestedField> columns = Maps.uniqueIndex(
                scan.version().schema().columns().stream().filter(StatisticsFiles::isCounted).toList(),
                column -> column.name().toLowerCase(Locale.ENGLISH));
        Set<String> names = columns.keySet();
        if (properties.get(COLUMNS) instanceof List<?> given) {
            names = given.stream().map(name -> name instanceof String text ? text.toLowerCase(Locale.ENGLISH) : "NULL").collect(toImmutableSet());
            if (names.isEmpty()) {
                throw new TrinoException(INVALID_ANALYZE_PROPERTY, "Cannot specify empty list of columns for analysis");
            }
            if (!columns.keySet().containsAll(names)) {
                throw new TrinoException(INVALID_ANALYZE_PROPERTY, "Invalid columns specified for analysis: " + Sets.difference(names, columns.keySet()));
            }
        }
        Set<ColumnStatisticMetadata> statistics = names.stream()
                .map(name -> new ColumnStatisticMetadata(name, Integer.toString(requireNonNull(columns.get(name)).fieldId()), new FunctionName(SketchAggregation.NAME)))
                .collect(toImmutableSet());
        // A filter on partitions, which a session may demand of queries, cannot be given here
        SeracTableHandle whole = scan.withFilter(scan.filter(), scan.version().schema().idToName().keySet());
        return new ConnectorAnalyzeMetadata(whole, new TableStatisticsMetadata(statistics, Set.of(), List.of()));
    }

    /// The counts belong to the snapshot that was read, whatever has been committed since.
    public void finish(ConnectorSession session, TransactionState transaction, TableVersion version, Collection<ComputedStatistics> computed)
    {
        Sketches sketches = new Sketches();
        computed.forEach(group -> group.getColumnStatistics().forEach((column, sketch) ->
                sketches.add(Integer.parseInt(column.getConnectorAggregationId()), VARBINARY.getSlice(sketch, 0).toByteBuffer())));
        if (version.files().snapshotId().isEmpty() || sketches.byField().isEmpty()) {
            return;
        }
        CatalogTable table = transaction.table(session, version.name());
        OutputFiles files = new OutputFiles(table.storage(), WriteTarget.of(session, table));
        files.deleteIfNotCommitted(() -> commits.commit(table, change -> {
            files.deleteAll();
            Snapshot snapshot = change.table().snapshot(version.files().snapshotId().orElseThrow());
            ValidationException.check(snapshot != null, "the snapshot that was analyzed has expired");
            new StatisticsFiles(change, files::adopt).replace(requireNonNull(snapshot), sketches);
        }));
        transaction.forget(version.name());
    }
}

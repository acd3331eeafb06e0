package io.serac.plugin.maintenance.rewrite;

import com.google.common.math.LongMath;
import io.airlift.units.DataSize;
import io.serac.plugin.ddl.layout.SortOrders;
import io.serac.plugin.execute.Invocation;
import io.serac.plugin.maintenance.Arguments;
import io.serac.plugin.write.WriteSession;
import io.serac.plugin.write.file.WriteTarget;
import io.trino.spi.TrinoException;
import io.trino.spi.session.PropertyMetadata;
import org.apache.iceberg.SortField;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.ValidationException;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import static io.trino.plugin.base.session.PropertyMetadataUtil.dataSizeProperty;
import static io.trino.plugin.base.util.Procedures.checkProcedureArgument;
import static io.trino.spi.StandardErrorCode.INVALID_PROCEDURE_ARGUMENT;
import static io.trino.spi.session.PropertyMetadata.booleanProperty;
import static io.trino.spi.session.PropertyMetadata.stringProperty;

/// The arguments of `optimize`.
///
/// @param smallBytes a smaller file is worth rewriting
/// @param largeBytes so is a larger one
/// @param clustered whether each partition's files must be sorted as a whole
/// @param order for each file
/// @param zOrderIds the fields of a z-order, which then replaces `order`
record RewriteOptions(long targetBytes, long smallBytes, long largeBytes, boolean clustered, SortOrder order, List<Integer> zOrderIds, boolean rewriteAll, boolean partialProgress, boolean dryRun)
{
    static final List<PropertyMetadata<?>> ARGUMENTS = List.of(
            dataSizeProperty("file_size_threshold", "Compact files smaller than this", null, false),
            stringProperty("strategy", "binpack or sort", null, false),
            stringProperty("sort_order", "Such as 'a DESC, b' or 'zorder(a, b)'; without it, the table's", null, false),
            dataSizeProperty("target_file_size", "Size of the new files; without it, the table's", null, false),
            booleanProperty("rewrite_all", "Rewrite every chosen file", false, false),
            booleanProperty("partial_progress", "Commit the files that no concurrent change has touched", false, false),
            Arguments.DRY_RUN);

    private static final long DEFAULT_SMALL_BYTES = 100 << 20;
    private static final Pattern Z_ORDER = Pattern.compile("\\s*+zorder\\s*+\\((.*)\\)\\s*+", Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
    private static final Pattern TERM = Pattern.compile("\\G((?:\"[^\"]*+\"|`[^`]*+`|\\([^)]*+\\)|[^,])*+),");

    /// @param defaultTargetBytes the table's, or else the catalog's
    static RewriteOptions of(Invocation invocation, long defaultTargetBytes)
    {
        TableMetadata table = invocation.table().metadata();
        Optional<String> orderText = invocation.optional("sort_order", String.class);
        String strategy = invocation.optional("strategy", String.class).orElse(orderText.isPresent() ? "sort" : "binpack");
        boolean clustered = strategy.equalsIgnoreCase("sort");
        checkProcedureArgument(clustered || strategy.equalsIgnoreCase("binpack"), "Unknown strategy '%s': use binpack or sort", strategy);
        checkProcedureArgument(clustered || orderText.isEmpty(), "sort_order needs the strategy sort");
        checkProcedureArgument(!clustered || orderText.isPresent() || table.sortOrder().isSorted(), "Table %s has no sort order: give a sort_order", invocation.table().name());

        Optional<String> zOrder = orderText.map(Z_ORDER::matcher).filter(Matcher::matches).map(matcher -> matcher.group(1));
        SortOrder order = zOrder.or(() -> orderText).map(text -> parse(table, text)).orElse(table.sortOrder());
        List<Integer> zOrderIds = zOrder.isPresent() ? zOrderIds(order) : List.of();
        checkProcedureArgument(!clustered || !zOrderIds.isEmpty() || WriteSession.sortedWriting(invocation.session()), "Cannot sort while sorted_writing_enabled is false");

        Optional<Long> target = invocation.optional("target_file_size", DataSize.class).map(DataSize::toBytes);
        long targetBytes = target.orElse(defaultTargetBytes);
        checkProcedureArgument(targetBytes > 0, "target_file_size must be positive");
        return new RewriteOptions(
                targetBytes,
                invocation.optional("file_size_threshold", DataSize.class).map(DataSize::toBytes).orElse(clustered ? Long.MAX_VALUE : Math.min(DEFAULT_SMALL_BYTES, targetBytes / 4 * 3)),
                target.isPresent() ? LongMath.saturatedMultiply(targetBytes, 2) : Long.MAX_VALUE,
                clustered,
                zOrderIds.isEmpty() ? order : SortOrder.unsorted(),
                zOrderIds,
                invocation.required("rewrite_all", Boolean.class),
                invocation.required("partial_progress", Boolean.class),
                Arguments.dryRun(invocation));
    }

    /// Files claim a sort order only if the table knows it.
    WriteTarget applyTo(WriteTarget target, TableMetadata table)
    {
        int orderId = table.sortOrders().stream().filter(order::sameOrder).map(SortOrder::orderId).findFirst().orElse(0);
        return target.sortedBy(orderId, order)
                .withProperty(TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, Long.toString(targetBytes))
                .withLineage(table.formatVersion() >= 3);
    }

    private static SortOrder parse(TableMetadata table, String text)
    {
        try {
            return SortOrders.parse(table.schema(), TERM.matcher(text + ",").results().map(term -> term.group(1)).toList());
        }
        catch (TrinoException | ValidationException e) {
            throw new TrinoException(INVALID_PROCEDURE_ARGUMENT, "Invalid sort_order: " + e.getMessage(), e);
        }
    }

    /// None for one column, whose z-order is its own order.
    private static List<Integer> zOrderIds(SortOrder columns)
    {
        checkProcedureArgument(
                columns.fields().size() <= ZOrder.MAX_COLUMNS && columns.fields().stream().allMatch(field -> field.transform().isIdentity()),
                "zorder takes up to %s columns, without transforms",
                ZOrder.MAX_COLUMNS);
        return columns.fields().size() == 1 ? List.of() : columns.fields().stream().map(SortField::sourceId).toList();
    }
}

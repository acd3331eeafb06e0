package io.serac.plugin.compatibility;

import com.google.inject.Inject;
import io.airlift.units.DataSize;
import io.serac.plugin.connector.Extensions;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.session.PropertyMetadata;
import org.apache.iceberg.TableProperties;
import org.jspecify.annotations.Nullable;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

import static io.trino.plugin.base.session.PropertyMetadataUtil.dataSizeProperty;
import static io.trino.spi.session.PropertyMetadata.doubleProperty;
import static io.trino.spi.session.PropertyMetadata.integerProperty;

/// Session properties that shape new files where a table's own properties do not.
public record FileDefaults(FileDefaultsConfig config)
        implements Extensions.Properties
{
    private static final String ROW_GROUP_SIZE = "parquet_writer_row_group_size";
    private static final String PAGE_SIZE = "parquet_writer_page_size";
    private static final String PAGE_ROWS = "parquet_writer_page_value_count";
    private static final String STRIPE_SIZE = "orc_writer_max_stripe_size";
    private static final String BLOOM_FILTER_PROBABILITY = "orc_writer_bloom_filter_fpp";

    @Inject
    public FileDefaults {}

    @Override
    public List<PropertyMetadata<?>> session()
    {
        return List.of(
                dataSizeProperty(ROW_GROUP_SIZE, "Size of Parquet row groups", config.getRowGroupSize(), size -> checkPositive(ROW_GROUP_SIZE, size.toBytes()), false),
                dataSizeProperty(PAGE_SIZE, "Size of Parquet pages", config.getPageSize(), size -> checkPositive(PAGE_SIZE, size.toBytes()), false),
                integerProperty(PAGE_ROWS, "Most rows in a Parquet page", config.getPageRows(), rows -> checkPositive(PAGE_ROWS, rows), false),
                dataSizeProperty(STRIPE_SIZE, "Size of ORC stripes", config.getStripeSize(), size -> checkPositive(STRIPE_SIZE, size.toBytes()), false),
                doubleProperty(BLOOM_FILTER_PROBABILITY, "False positive probability of ORC bloom filters", config.getBloomFilterProbability(), false));
    }

    /// A table's properties, with the session's in place of those that it lacks.
    public static Map<String, String> fillIn(ConnectorSession session, Map<String, String> tableProperties)
    {
        Map<String, String> properties = new HashMap<>(tableProperties);
        properties.computeIfAbsent(TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, _ -> text(session.getProperty(ROW_GROUP_SIZE, DataSize.class)));
        properties.computeIfAbsent(TableProperties.PARQUET_PAGE_SIZE_BYTES, _ -> text(session.getProperty(PAGE_SIZE, DataSize.class)));
        properties.computeIfAbsent(TableProperties.PARQUET_PAGE_ROW_LIMIT, _ -> text(session.getProperty(PAGE_ROWS, Integer.class)));
        properties.computeIfAbsent(TableProperties.ORC_STRIPE_SIZE_BYTES, _ -> text(session.getProperty(STRIPE_SIZE, DataSize.class)));
        properties.computeIfAbsent(TableProperties.ORC_BLOOM_FILTER_FPP, _ -> text(session.getProperty(BLOOM_FILTER_PROBABILITY, Double.class)));
        return properties;
    }

    private static @Nullable String text(@Nullable Object value)
    {
        return switch (value) {
            case null -> null;
            case DataSize size -> Long.toString(size.toBytes());
            default -> value.toString();
        };
    }

    private static void checkPositive(String name, long value)
    {
        if (value <= 0) {
            throw new TrinoException(StandardErrorCode.INVALID_SESSION_PROPERTY, name + " must be positive");
        }
    }
}

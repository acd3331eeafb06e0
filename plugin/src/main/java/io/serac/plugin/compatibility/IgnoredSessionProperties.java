package io.serac.plugin.compatibility;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.Multimap;
import io.airlift.log.Logger;
import io.serac.plugin.connector.Extensions;
import io.trino.spi.session.PropertyMetadata;
import io.trino.spi.type.Type;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.VarcharType.VARCHAR;

/// The bundled connector's session properties that tune machinery that Serac does not have. Each is logged when it is first set.
final class IgnoredSessionProperties
        implements Extensions.Properties
{
    private static final Logger log = Logger.get(IgnoredSessionProperties.class);

    private static final Multimap<Type, String> NAMES = ImmutableListMultimap.<Type, String>builder()
            .putAll(BOOLEAN, "plaintext_files_allowed_for_encrypted_tables")
            .putAll(BOOLEAN, "orc_bloom_filters_enabled", "orc_lazy_read_small_ranges", "orc_nested_lazy_enabled")
            .putAll(BOOLEAN, "parquet_vectorized_decoding_enabled", "parquet_writer_delta_length_byte_array_encoding_enabled")
            .putAll(INTEGER, "orc_writer_max_row_group_rows", "orc_writer_max_stripe_rows")
            .putAll(INTEGER, "parquet_max_read_block_row_count", "parquet_writer_batch_size", "parquet_writer_row_group_max_row_count")
            .putAll(DOUBLE, "minimum_assigned_split_weight", "orc_writer_validate_percentage")
            .putAll(VARCHAR, "orc_max_buffer_size", "orc_max_merge_distance", "orc_max_read_block_size", "orc_stream_buffer_size", "orc_tiny_stripe_threshold")
            .putAll(VARCHAR, "orc_string_statistics_limit", "orc_writer_max_dictionary_memory", "orc_writer_min_stripe_size", "orc_writer_validate_mode")
            .putAll(VARCHAR, "parquet_max_read_block_size", "parquet_small_file_threshold")
            .build();

    private final Set<String> logged = ConcurrentHashMap.newKeySet();

    @Override
    public List<PropertyMetadata<?>> session()
    {
        return NAMES.entries().stream().<PropertyMetadata<?>>map(entry -> property(entry.getValue(), entry.getKey())).toList();
    }

    private PropertyMetadata<Object> property(String name, Type type)
    {
        Function<Object, Object> accept = value -> {
            if (logged.add(name)) {
                log.info("Session property %s has no effect in Serac", name);
            }
            return value;
        };
        return new PropertyMetadata<>(name, "Has no effect", type, Object.class, null, true, accept, value -> value);
    }
}

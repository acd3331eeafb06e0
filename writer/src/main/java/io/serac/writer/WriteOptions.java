package io.serac.writer;

import com.google.common.collect.ImmutableMap;
import io.trino.spi.TrinoException;
import org.apache.parquet.format.CompressionCodec;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.OptionalInt;

import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;
import static java.util.Objects.requireNonNullElse;

/// @param compressionLevel empty for the codec's default, which for zstd is to tune it for each column
/// @param pageBytes a page ends with the row that brings its unencoded values to this size
/// @param rowGroupBytes a row group ends once its estimated compressed size reaches this
/// @param dictionaryBytes a column chunk goes on in plain pages once its dictionary outgrows this; zero for no dictionaries
/// @param bloomFilters by leaf field id
/// @param metadata the footer's key-value pairs
/// @param createdBy in the form `name version 1.2.3 (build id)`, without which some readers ignore statistics
public record WriteOptions(
        CompressionCodec codec,
        OptionalInt compressionLevel,
        int pageBytes,
        int pageRows,
        long rowGroupBytes,
        int dictionaryBytes,
        Map<Integer, BloomFilterOptions> bloomFilters,
        Map<String, String> metadata,
        String createdBy)
{
    /// Larger settings are lowered to these, so that only a huge row can make a page too large to read.
    private static final int MAX_BUFFER_BYTES = 64 << 20;
    private static final int MAX_PAGE_ROWS = 1 << 24;

    public WriteOptions
    {
        checkOption(pageBytes > 0, "page size must be positive", pageBytes);
        checkOption(pageRows > 0, "page row limit must be positive", pageRows);
        checkOption(rowGroupBytes > 0, "row group size must be positive", rowGroupBytes);
        checkOption(dictionaryBytes >= 0, "dictionary size must not be negative", dictionaryBytes);
        compressionLevel.ifPresent(level -> checkOption(codec != CompressionCodec.GZIP || (level >= -1 && level <= 9), "gzip level must be between -1 and 9", level));
        pageBytes = Math.min(pageBytes, MAX_BUFFER_BYTES);
        pageRows = Math.min(pageRows, MAX_PAGE_ROWS);
        dictionaryBytes = Math.min(dictionaryBytes, MAX_BUFFER_BYTES);
        bloomFilters = Map.copyOf(bloomFilters);
        metadata = ImmutableMap.copyOf(metadata);
    }

    public static Builder builder()
    {
        return new Builder();
    }

    private static void checkOption(boolean condition, String rule, Number value)
    {
        if (!condition) {
            throw new TrinoException(INVALID_TABLE_PROPERTY, "Parquet %s: %s".formatted(rule, value));
        }
    }

    /// @param maxBytes wins over the probability when a column chunk has too many distinct values for both
    public record BloomFilterOptions(double falsePositiveProbability, int maxBytes)
    {
        public BloomFilterOptions
        {
            checkOption(falsePositiveProbability > 0 && falsePositiveProbability < 1, "bloom filter false positive probability must be between 0 and 1", falsePositiveProbability);
            checkOption(maxBytes > 0, "bloom filter size must be positive", maxBytes);
        }
    }

    public static final class Builder
    {
        private final Map<Integer, BloomFilterOptions> bloomFilters = new HashMap<>();
        private final Map<String, String> metadata = new LinkedHashMap<>();
        private CompressionCodec codec = CompressionCodec.ZSTD;
        private OptionalInt compressionLevel = OptionalInt.empty();
        private int pageBytes = 1 << 20;
        private int pageRows = 20_000;
        private long rowGroupBytes = 128 << 20;
        private int dictionaryBytes = 2 << 20;
        private String version = requireNonNullElse(WriteOptions.class.getPackage().getImplementationVersion(), "0.0.0");

        private Builder() {}

        public Builder codec(CompressionCodec codec)
        {
            this.codec = codec;
            return this;
        }

        public Builder compressionLevel(int level)
        {
            this.compressionLevel = OptionalInt.of(level);
            return this;
        }

        public Builder pageBytes(int pageBytes)
        {
            this.pageBytes = pageBytes;
            return this;
        }

        public Builder pageRows(int pageRows)
        {
            this.pageRows = pageRows;
            return this;
        }

        public Builder rowGroupBytes(long rowGroupBytes)
        {
            this.rowGroupBytes = rowGroupBytes;
            return this;
        }

        public Builder dictionaryBytes(int dictionaryBytes)
        {
            this.dictionaryBytes = dictionaryBytes;
            return this;
        }

        public Builder bloomFilter(int fieldId, double falsePositiveProbability, int maxBytes)
        {
            bloomFilters.put(fieldId, new BloomFilterOptions(falsePositiveProbability, maxBytes));
            return this;
        }

        public Builder metadata(String key, String value)
        {
            metadata.put(key, value);
            return this;
        }

        /// Serac's version, for the footer's `created_by`.
        public Builder version(String version)
        {
            this.version = version;
            return this;
        }

        public WriteOptions build()
        {
            String createdBy = "serac version %s (build n/a)".formatted(version);
            return new WriteOptions(codec, compressionLevel, pageBytes, pageRows, rowGroupBytes, dictionaryBytes, bloomFilters, metadata, createdBy);
        }
    }
}

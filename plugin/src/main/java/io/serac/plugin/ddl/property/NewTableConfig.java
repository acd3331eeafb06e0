package io.serac.plugin.ddl.property;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import org.jspecify.annotations.Nullable;

import java.util.List;

/// The catalog's defaults for new tables.
public class NewTableConfig
{
    private DataFormat format = DataFormat.PARQUET;
    private int formatVersion = 2;
    private Compression compression = Compression.ZSTD;
    private @Nullable Integer maxCommitRetry;
    private @Nullable Boolean deleteAfterCommit;
    private @Nullable Integer maxPreviousVersions;
    private boolean objectStoreLayout;
    private List<String> allowedExtraProperties = List.of("*");

    public DataFormat getFormat()
    {
        return format;
    }

    @Config("iceberg.file-format")
    public NewTableConfig setFormat(DataFormat format)
    {
        this.format = format;
        return this;
    }

    @Min(1)
    @Max(PropertyRules.MAX_FORMAT_VERSION)
    public int getFormatVersion()
    {
        return formatVersion;
    }

    @Config("iceberg.format-version")
    public NewTableConfig setFormatVersion(int formatVersion)
    {
        this.formatVersion = formatVersion;
        return this;
    }

    public Compression getCompression()
    {
        return compression;
    }

    @Config("iceberg.compression-codec")
    public NewTableConfig setCompression(Compression compression)
    {
        this.compression = compression;
        return this;
    }

    @Min(0)
    public @Nullable Integer getMaxCommitRetry()
    {
        return maxCommitRetry;
    }

    @Config("iceberg.max-commit-retry")
    public NewTableConfig setMaxCommitRetry(@Nullable Integer maxCommitRetry)
    {
        this.maxCommitRetry = maxCommitRetry;
        return this;
    }

    public @Nullable Boolean getDeleteAfterCommit()
    {
        return deleteAfterCommit;
    }

    @Config("iceberg.delete-after-commit-enabled")
    public NewTableConfig setDeleteAfterCommit(@Nullable Boolean deleteAfterCommit)
    {
        this.deleteAfterCommit = deleteAfterCommit;
        return this;
    }

    @Min(1)
    public @Nullable Integer getMaxPreviousVersions()
    {
        return maxPreviousVersions;
    }

    @Config("iceberg.max-previous-versions")
    public NewTableConfig setMaxPreviousVersions(@Nullable Integer maxPreviousVersions)
    {
        this.maxPreviousVersions = maxPreviousVersions;
        return this;
    }

    public boolean isObjectStoreLayout()
    {
        return objectStoreLayout;
    }

    @Config("iceberg.object-store-layout.enabled")
    public NewTableConfig setObjectStoreLayout(boolean objectStoreLayout)
    {
        this.objectStoreLayout = objectStoreLayout;
        return this;
    }

    public List<String> getAllowedExtraProperties()
    {
        return allowedExtraProperties;
    }

    @Config("iceberg.allowed-extra-properties")
    @ConfigDescription("The keys that extra_properties may set, or * for all")
    public NewTableConfig setAllowedExtraProperties(List<String> allowedExtraProperties)
    {
        this.allowedExtraProperties = List.copyOf(allowedExtraProperties);
        return this;
    }
}

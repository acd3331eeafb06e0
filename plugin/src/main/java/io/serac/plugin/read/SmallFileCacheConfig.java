package io.serac.plugin.read;

import io.airlift.configuration.Config;
import io.airlift.units.DataSize;

public class SmallFileCacheConfig
{
    private DataSize maxSize = DataSize.ofBytes(Runtime.getRuntime().maxMemory() / 50);

    public DataSize getMaxSize()
    {
        return maxSize;
    }

    @Config("serac.small-file-cache.max-size")
    public SmallFileCacheConfig setMaxSize(DataSize maxSize)
    {
        this.maxSize = maxSize;
        return this;
    }
}

package io.serac.catalog.hadoop;

import io.serac.catalog.CatalogContract;
import io.serac.catalog.TestingCatalog;

import java.util.EnumSet;
import java.util.Map;
import java.util.Set;

public class TestHadoopCatalog
        extends CatalogContract
{
    @Override
    protected Map<String, String> start()
    {
        return TestingCatalog.hadoop("/warehouse");
    }

    @Override
    protected Set<Feature> features()
    {
        return EnumSet.of(Feature.MIXED_CASE);
    }

    @Override
    protected int committers()
    {
        return 32;
    }
}

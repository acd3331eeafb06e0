package io.serac.catalog.jdbc;

import io.serac.catalog.CatalogContract;
import io.serac.catalog.TestingCatalog;

import java.util.EnumSet;
import java.util.Map;
import java.util.Set;

public class TestSqliteCatalog
        extends CatalogContract
{
    @Override
    protected Map<String, String> start()
    {
        return TestingCatalog.sqlite(root);
    }

    @Override
    protected Set<Feature> features()
    {
        return EnumSet.allOf(Feature.class);
    }

    @Override
    protected int committers()
    {
        return 32;
    }
}

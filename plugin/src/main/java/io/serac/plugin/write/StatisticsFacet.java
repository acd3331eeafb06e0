package io.serac.plugin.write;

import io.serac.plugin.connector.Facet;
import io.serac.plugin.table.VersionedHandle;
import io.serac.plugin.write.statistics.Analysis;
import io.trino.spi.connector.ConnectorAnalyzeMetadata;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.statistics.ComputedStatistics;

import java.util.Collection;
import java.util.Map;

public interface StatisticsFacet
        extends Facet
{
    Analysis analysis();

    @Override
    default ConnectorAnalyzeMetadata getStatisticsCollectionMetadata(ConnectorSession session, ConnectorTableHandle handle, Map<String, Object> properties)
    {
        return analysis().plan(session, transaction(), handle, properties);
    }

    @Override
    default ConnectorTableHandle beginStatisticsCollection(ConnectorSession session, ConnectorTableHandle handle)
    {
        return handle;
    }

    @Override
    default void finishStatisticsCollection(ConnectorSession session, ConnectorTableHandle handle, Collection<ComputedStatistics> statistics)
    {
        analysis().finish(session, transaction(), VersionedHandle.version(handle), statistics);
    }
}

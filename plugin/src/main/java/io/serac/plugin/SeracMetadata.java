package io.serac.plugin;

import com.google.inject.Inject;
import io.serac.plugin.connector.TransactionState;
import io.serac.plugin.ddl.DdlFacet;
import io.serac.plugin.ddl.Schemas;
import io.serac.plugin.inspect.InspectFacet;
import io.serac.plugin.inspect.MetadataTables;
import io.serac.plugin.scan.ScanFacet;
import io.serac.plugin.scan.ScanPushdown;
import io.serac.plugin.table.TableFacet;
import io.serac.plugin.table.Tables;

/// One transaction's metadata calls. Each facet delegates its feature's calls to the service named here.
public record SeracMetadata(
        TransactionState transaction,
        Tables tables,
        ScanPushdown pushdown,
        MetadataTables metadataTables,
        Schemas schemas)
        implements
        TableFacet,
        ScanFacet,
        InspectFacet,
        DdlFacet
{
    @Inject
    public SeracMetadata {}
}

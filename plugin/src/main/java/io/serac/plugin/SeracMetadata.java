package io.serac.plugin;

import com.google.inject.Inject;
import io.serac.plugin.connector.TransactionState;
import io.serac.plugin.ddl.DdlFacet;
import io.serac.plugin.ddl.Schemas;
import io.serac.plugin.ddl.TableLifecycle;
import io.serac.plugin.ddl.column.ColumnFacet;
import io.serac.plugin.ddl.column.SchemaChanges;
import io.serac.plugin.ddl.property.PropertyChanges;
import io.serac.plugin.execute.ExecuteFacet;
import io.serac.plugin.execute.TableProcedures;
import io.serac.plugin.hive.HiveFacet;
import io.serac.plugin.inspect.InspectFacet;
import io.serac.plugin.inspect.MetadataTables;
import io.serac.plugin.listing.ListingFacet;
import io.serac.plugin.listing.Relations;
import io.serac.plugin.materialized.MaterializedViewFacet;
import io.serac.plugin.materialized.MaterializedViews;
import io.serac.plugin.materialized.Refreshes;
import io.serac.plugin.ref.BranchFacet;
import io.serac.plugin.ref.Refs;
import io.serac.plugin.scan.ScanFacet;
import io.serac.plugin.scan.ScanPushdown;
import io.serac.plugin.table.TableFacet;
import io.serac.plugin.table.Tables;
import io.serac.plugin.view.Views;
import io.serac.plugin.write.Inserts;
import io.serac.plugin.write.RowChanges;
import io.serac.plugin.write.WriteFacet;
import io.serac.plugin.write.statistics.Analysis;

/// One transaction's metadata calls. Each facet delegates its feature's calls to the service named here.
public record SeracMetadata(
        TransactionState transaction,
        Tables tables,
        Inserts inserts,
        RowChanges rowChanges,
        Analysis analysis,
        ScanPushdown pushdown,
        MetadataTables metadataTables,
        TableLifecycle lifecycle,
        PropertyChanges propertyChanges,
        SchemaChanges schemaChanges,
        Refs refs,
        Views views,
        MaterializedViews materializedViews,
        Refreshes refreshes,
        Relations relations,
        TableProcedures procedures,
        Schemas schemas)
        implements
        TableFacet,
        WriteFacet,
        ScanFacet,
        InspectFacet,
        ColumnFacet,
        BranchFacet,
        MaterializedViewFacet,
        ListingFacet,
        ExecuteFacet,
        HiveFacet,
        DdlFacet
{
    @Inject
    public SeracMetadata {}
}

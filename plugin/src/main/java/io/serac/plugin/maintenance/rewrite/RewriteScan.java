package io.serac.plugin.maintenance.rewrite;

import io.serac.plugin.table.TableVersion;
import io.serac.plugin.table.VersionedHandle;
import io.serac.plugin.write.file.WriteTarget;

import java.util.List;

/// Stands in the plan for the table that `optimize` reads. Its splits are [RewriteSplit]s.
public record RewriteScan(TableVersion version, WriteTarget target, List<Integer> zOrderIds)
        implements VersionedHandle
{
    @Override
    public String toString()
    {
        return version + " rewrite";
    }
}

package io.serac.server;

import com.google.common.io.Closer;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/// The nodes share a Hadoop catalog in a local folder, which needs no installed service.
public class TestClusterOnFolder
        extends ClusterContract
{
    @Override
    Cluster createCluster(Path folder, Closer closer)
            throws IOException
    {
        Lake lake = Lake.warehouse(Checkout.current(), Files.createDirectory(folder.resolve("warehouse")));
        return new Cluster(folder, lake.catalogFile(), lake.environment());
    }
}

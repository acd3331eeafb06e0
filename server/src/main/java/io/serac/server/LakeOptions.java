package io.serac.server;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

import java.io.IOException;
import java.nio.file.Path;

/// The options that `sql` and `server` share.
final class LakeOptions
{
    @Option(names = "--warehouse", paramLabel = "DIR", description = "Use this Hadoop-catalog folder, such as one that Spark wrote, in place of the embedded catalog")
    private @Nullable Path warehouse;

    @Option(names = "--data", paramLabel = "DIR", description = "Keep the embedded catalog and the server's log here, in place of .serac in the checkout")
    private @Nullable Path data;

    Checkout checkout()
    {
        return data == null ? Checkout.current() : Checkout.current().withData(data);
    }

    Lake lake()
            throws IOException
    {
        return warehouse == null ? Lake.embedded(checkout()) : Lake.warehouse(checkout(), warehouse);
    }
}

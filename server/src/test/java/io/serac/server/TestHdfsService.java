package io.serac.server;

import org.testng.annotations.Test;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

import static com.google.common.collect.MoreCollectors.onlyElement;
import static io.serac.server.SharedServerTest.TIME_LIMIT;
import static io.serac.server.Sql.query;
import static org.assertj.core.api.Assertions.assertThat;

/// A name node and a data node on loopback, reached through the `hdfs` folder that docs/deployment.md says to add.
public class TestHdfsService
        extends PackagedServerTest
{
    @Test(timeOut = TIME_LIMIT)
    public void testWritesAndReads()
            throws Exception
    {
        createFolder();
        int port = Ports.anyFree();
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        String program = Checkout.current().home().resolve("catalog/src/test/services/hdfs/HdfsServer.java").toString();
        List<String> command = List.of(java, "-Xmx512m", "-XX:TieredStopAtLevel=1", "-cp", ServiceProcess.installed("hdfs/lib") + "/*", program, String.valueOf(port));
        ServiceProcess.start(command, folder.resolve("hdfs.log"), "HDFS is ready", closer);
        startServer(List.of());

        try (Stream<Path> jars = Files.find(folder.resolve("data"), 6, (path, _) -> path.toString().contains("serac-plugin"))) {
            Files.createSymbolicLink(jars.collect(onlyElement()).resolveSibling("hdfs"), ServiceProcess.installed("trino-hdfs/lib"));
        }
        String warehouse = "hdfs://%s:%s/warehouse".formatted(Ports.LOOPBACK, port);
        createCatalog("hdfs", warehouse, Map.of("fs.hadoop.enabled", "true"));
        assertWritesAndReads("hdfs");
        assertThat(query(connection, "SELECT DISTINCT \"$path\" FROM hdfs.db.parquet")).singleElement().asString().startsWith(warehouse);
    }
}

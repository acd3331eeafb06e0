import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.namenode.NameNode;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;

import java.nio.file.Path;
import java.util.List;

/// A name node on the given loopback port and one data node, with their files in the current folder.
public class HdfsServer
{
    public static void main(String[] arguments)
            throws Exception
    {
        Configuration settings = new HdfsConfiguration();
        settings.set("fs.defaultFS", "hdfs://127.0.0.1:" + arguments[0]);
        settings.set("hadoop.tmp.dir", Path.of("hadoop").toAbsolutePath().toString());
        settings.set("dfs.datanode.hostname", "127.0.0.1");
        settings.setBoolean("dfs.permissions.enabled", false);
        for (String address : List.of("namenode.http-address", "datanode.address", "datanode.ipc.address", "datanode.http.address")) {
            settings.set("dfs." + address, "127.0.0.1:0");
        }
        DefaultMetricsSystem.setMiniClusterMode(true);

        NameNode.format(settings);
        NameNode names = NameNode.createNameNode(new String[0], settings);
        DataNode data = DataNode.createDataNode(new String[0], settings);
        while (!data.isDatanodeFullyStarted() || names.isInSafeMode()) {
            Thread.sleep(100);
        }
        System.out.println("HDFS is ready");
        names.join();
    }
}

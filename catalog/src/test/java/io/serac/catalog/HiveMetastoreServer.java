package io.serac.catalog;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;

public final class HiveMetastoreServer
{
    private static final String PACKAGE = "org.apache.hadoop.hive.metastore.";

    private HiveMetastoreServer() {}

    /// @param started is given what must be closed afterwards
    /// @param options for its JVM
    /// @return the port
    public static int start(Path root, Consumer<AutoCloseable> started, String... options)
            throws Exception
    {
        // On Derby, this metastore deadlocks when several clients wait for a lock
        PostgreSql database = new PostgreSql(root);
        started.accept(database);
        database.runScript(Service.home("hive").resolve("scripts/metastore/upgrade/postgres/hive-schema-4.0.0.postgres.sql"));

        int port = Service.freePort();
        List<String> command = new ArrayList<>(Service.java("hive", options));
        Collections.addAll(
                command,
                "-Djavax.jdo.option.ConnectionDriverName=org.postgresql.Driver",
                "-Djavax.jdo.option.ConnectionURL=" + database.url(),
                "-Djavax.jdo.option.ConnectionUserName=" + PostgreSql.USER,
                "-Djavax.jdo.option.ConnectionPassword=" + PostgreSql.PASSWORD,
                "-Dmetastore.thrift.bind.host=127.0.0.1",
                "-Dmetastore.warehouse.dir=file://" + root.resolve("warehouse"),
                "-Dmetastore.expression.proxy=" + PACKAGE + "DefaultPartitionExpressionProxy",
                "-Dmetastore.task.threads.always=" + PACKAGE + "events.EventCleanerTask",
                PACKAGE + "HiveMetaStore",
                "-p",
                Integer.toString(port));
        Service metastore = new Service(root, command);
        started.accept(metastore);
        metastore.awaitPort(port);
        return port;
    }
}

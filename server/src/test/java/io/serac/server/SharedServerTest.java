package io.serac.server;

import org.testng.annotations.AfterSuite;
import org.testng.annotations.BeforeClass;

import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;

/// Gives its subclasses one `./serac server` on a Hadoop-catalog folder, because a start takes seconds.
public abstract class SharedServerTest
{
    static final long TIME_LIMIT = 300_000;
    static final String WAREHOUSE = "my lake #1 (100%)";
    static final String DATA = "data";

    static LauncherProcess launcher;
    static int port;
    private static Process server;

    @BeforeClass(timeOut = TIME_LIMIT)
    public void startServer()
            throws IOException
    {
        if (launcher == null) {
            launcher = new LauncherProcess();
            Files.createDirectory(launcher.folder().resolve(WAREHOUSE));
            port = Ports.anyFree();
            server = launcher.startServer(port, "--warehouse", WAREHOUSE, "--data", DATA);
        }
    }

    @AfterSuite(alwaysRun = true)
    public void stopServer()
            throws IOException, InterruptedException
    {
        if (server != null) {
            server.destroy();
            server.waitFor();
            launcher.close();
        }
    }

    static Connection connect()
            throws SQLException
    {
        return TrinoProcess.connect(port);
    }
}

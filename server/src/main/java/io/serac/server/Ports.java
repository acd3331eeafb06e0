package io.serac.server;

import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;

/// Ports of the loopback interface. They are probed by binding, so another program's port never gets a request.
public final class Ports
{
    public static final String LOOPBACK = "127.0.0.1";

    private Ports() {}

    public static int anyFree()
            throws IOException
    {
        return probe(0);
    }

    static int requireFree(int port)
            throws IOException
    {
        if (port < 1 || port > 65535) {
            throw new LauncherException("--port must be between 1 and 65535, not %s", port);
        }
        try {
            return probe(port);
        }
        catch (BindException e) {
            throw new LauncherException("cannot listen on port %s (%s): choose another with --port", port, String.valueOf(e.getMessage()));
        }
    }

    private static int probe(int port)
            throws IOException
    {
        try (ServerSocket socket = new ServerSocket()) {
            socket.bind(new InetSocketAddress(LOOPBACK, port));
            return socket.getLocalPort();
        }
    }
}

package io.serac.server;

import com.google.inject.Inject;
import com.google.inject.Module;
import io.trino.server.PluginInstaller;
import io.trino.server.Server;
import io.trino.spi.Plugin;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.ServiceLoader;

/// The main class of a node that [TrinoProcess] starts: Trino's own server, which also installs the plugins on its class path.
public final class TrinoMain
        extends Server
{
    static final String STARTED = "started";

    private TrinoMain() {}

    static void main()
    {
        // Trino turns both standard streams into loggers
        PrintStream parent = System.out;
        Thread.ofPlatform().daemon().name("parent-watch").start(TrinoMain::exitWithParent);
        new TrinoMain().start(Checkout.version("trino"));
        parent.println(STARTED);
    }

    @Override
    protected Iterable<? extends Module> getAdditionalModules()
    {
        return List.<Module>of(binder -> binder.bind(ClassPathPlugins.class).asEagerSingleton());
    }

    /// Standard input ends when the parent closes it or dies, even of a signal that it cannot catch.
    private static void exitWithParent()
    {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        }
        catch (IOException _) {
            // A broken pipe means the same
        }
        // Commits are atomic, so there is nothing for Trino's slow shutdown to protect
        Runtime.getRuntime().halt(0);
    }

    static final class ClassPathPlugins
    {
        @Inject
        ClassPathPlugins(PluginInstaller installer)
        {
            ServiceLoader.load(Plugin.class).forEach(installer::installPlugin);
        }
    }
}

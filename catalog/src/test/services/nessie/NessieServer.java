import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.projectnessie.client.ext.NessieClientUri;
import org.projectnessie.jaxrs.ext.NessieJaxRsExtension;
import org.projectnessie.versioned.storage.common.persist.Persist;
import org.projectnessie.versioned.storage.inmemorytests.InmemoryBackendTestFactory;
import org.projectnessie.versioned.storage.testextension.NessieBackend;
import org.projectnessie.versioned.storage.testextension.NessiePersist;
import org.projectnessie.versioned.storage.testextension.PersistExtension;

import java.io.PrintWriter;
import java.net.URI;

/// Prints its address and serves until it is stopped. Nessie publishes this server only as a JUnit extension.
@ExtendWith(PersistExtension.class)
@NessieBackend(InmemoryBackendTestFactory.class)
public class NessieServer
{
    @NessiePersist
    static Persist persist;

    @RegisterExtension
    static NessieJaxRsExtension server = NessieJaxRsExtension.jaxRsExtension(() -> persist);

    @Test
    void serve(@NessieClientUri URI uri)
            throws InterruptedException
    {
        System.out.println("Serving at " + uri);
        Thread.currentThread().join();
    }

    static void main()
    {
        SummaryGeneratingListener listener = new SummaryGeneratingListener();
        LauncherFactory.create().execute(LauncherDiscoveryRequestBuilder.request().selectors(DiscoverySelectors.selectClass(NessieServer.class)).build(), listener);
        listener.getSummary().printFailuresTo(new PrintWriter(System.out, true));
        System.exit(1);
    }
}

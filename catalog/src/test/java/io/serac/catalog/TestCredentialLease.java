package io.serac.catalog;

import io.serac.catalog.VendedCredentials.Origin;
import io.serac.catalog.VendedCredentials.Term;
import io.trino.spi.security.ConnectorIdentity;
import org.testng.annotations.Test;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

import static com.google.common.base.Preconditions.checkState;
import static io.serac.catalog.TestingCatalog.assertFails;
import static io.serac.catalog.TestingSession.SESSION;
import static io.serac.common.SeracErrorCode.ICEBERG_CATALOG_ERROR;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

public class TestCredentialLease
{
    private final AtomicLong minute = new AtomicLong();
    private final AtomicBoolean down = new AtomicBoolean();
    private final List<Long> requests = new ArrayList<>();

    @Test
    public void testRenewsHalfwayAndOutlastsAnOutage()
    {
        CredentialLease lease = new CredentialLease(this::renew, SESSION.getIdentity(), forOneHour(), () -> Instant.ofEpochMilli(MINUTES.toMillis(minute.get())));
        assertThat(keyAt(29, lease)).isEqualTo("0");
        assertThat(keyAt(30, lease)).isEqualTo("30");

        down.set(true);
        for (int now = 31; now < 80; now++) {
            assertThat(keyAt(now, lease)).isEqualTo("30");
        }
        assertThat(requests).containsExactly(30L, 60L, 75L);
        assertFails(ICEBERG_CATALOG_ERROR, () -> keyAt(90, lease)).hasMessage("Cannot renew the storage credentials of table shop.orders: down");

        down.set(false);
        assertThat(keyAt(91, lease)).isEqualTo("91");
    }

    private VendedCredentials renew(ConnectorIdentity identity, Term term)
    {
        requests.add(minute.get());
        checkState(!down.get(), "down");
        return forOneHour();
    }

    private VendedCredentials forOneHour()
    {
        Origin origin = new Origin("query", "", "shop", "orders", "s3://lake/orders");
        return new VendedCredentials(Map.of("key", minute.toString()), Optional.of(new Term(origin, Optional.empty(), MINUTES.toMillis(minute.get()), MINUTES.toMillis(minute.get() + 60))));
    }

    private String keyAt(long now, CredentialLease lease)
    {
        minute.set(now);
        return lease.get().extraCredentials().get("key");
    }
}

package io.serac.plugin.commit;

import com.google.common.util.concurrent.Futures;
import io.serac.common.SeracErrorCode;
import io.trino.spi.TrinoException;
import org.apache.iceberg.Transaction;
import org.testng.annotations.Test;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import java.util.stream.Stream;

import static io.serac.common.SeracErrorCode.ICEBERG_COMMIT_ERROR;
import static io.serac.common.SeracErrorCode.ICEBERG_COMMIT_STATE_UNKNOWN;
import static io.trino.testing.assertions.Assert.assertEventually;
import static org.assertj.core.api.Assertions.assertThat;

public class TestTableQueue
{
    @Test
    public void testWaitingChangesOfOneGroupShareACommit()
            throws Exception
    {
        Crowd crowd = new Crowd("", ICEBERG_COMMIT_ERROR);
        assertThat(crowd.run("a1", "b1", "a2", "a3", "b2")).containsOnly("committed");
        assertThat(crowd.commits).containsExactly(List.of("a1", "a2", "a3"), List.of("b1", "b2"));
    }

    @Test
    public void testOneFailureSparesTheOthers()
            throws Exception
    {
        Crowd crowd = new Crowd("a2", ICEBERG_COMMIT_ERROR);
        assertThat(crowd.run("a1", "a2", "a3")).containsExactly("committed", "ICEBERG_COMMIT_ERROR", "committed");
        assertThat(crowd.commits).containsExactly(List.of("a1"), List.of("a3"));
    }

    @Test
    public void testUnknownOutcomeIsEveryonesAndIsNotRepeated()
            throws Exception
    {
        Crowd crowd = new Crowd("a2", ICEBERG_COMMIT_STATE_UNKNOWN);
        assertThat(crowd.run("a1", "a2", "a3")).containsOnly("ICEBERG_COMMIT_STATE_UNKNOWN");
        assertThat(crowd.commits).isEmpty();
    }

    @Test
    public void testCancelledChangeIsLeftOut()
            throws Exception
    {
        Crowd crowd = new Crowd("", ICEBERG_COMMIT_ERROR);
        assertThat(crowd.run("a1", "a2 cancelled", "a3")).containsExactly("committed", "interrupted", "committed");
        assertThat(crowd.commits).containsExactly(List.of("a1", "a3"));
    }

    @Test
    public void testOnlyAnOvertakenStatementWaits()
    {
        Crowds crowds = new Crowds();
        for (int second = 0; second < 10; second++) {
            assertThat(crowds.arrive("table", Instant.ofEpochSecond(second), Instant.ofEpochSecond(second + 1))).isZero();
        }
        assertThat(crowds.arrive("table", Instant.ofEpochSecond(6), Instant.ofEpochMilli(10_200))).isEqualTo(Duration.ofMillis(700));
        assertThat(crowds.arrive("table", Instant.EPOCH, Instant.ofEpochSecond(60))).isEqualTo(Duration.ofSeconds(1));
        assertThat(crowds.arrive("other", Instant.EPOCH, Instant.ofEpochSecond(60))).isZero();
    }

    /// Changes that all arrive while the table is busy. The first letter of each is its group.
    private static final class Crowd
    {
        private final TableQueue queue = new TableQueue();
        private final List<String> applied = new ArrayList<>();
        private final List<List<String>> commits = new ArrayList<>();
        private final String failing;
        private final SeracErrorCode code;

        Crowd(String failing, SeracErrorCode code)
        {
            this.failing = failing;
            this.code = code;
        }

        List<String> run(String... changes)
                throws InterruptedException
        {
            return queue.inTurn(() -> Stream.of(changes).map(this::arrive).toList()).stream().map(Futures::getUnchecked).toList();
        }

        private FutureTask<String> arrive(String change)
        {
            FutureTask<String> outcome = new FutureTask<>(() -> {
                try {
                    queue.together(change.charAt(0), Duration.ZERO, _ -> applied.add(change), this::commit, Runnable::run);
                    return "committed";
                }
                catch (TrinoException e) {
                    return e.getErrorCode().getName();
                }
                catch (InterruptedException _) {
                    return "interrupted";
                }
            });
            Thread client = Thread.ofPlatform().start(outcome);
            assertEventually(() -> assertThat(client.getState()).isEqualTo(Thread.State.WAITING));
            if (change.endsWith("cancelled")) {
                client.interrupt();
                Futures.getUnchecked(outcome);
            }
            return outcome;
        }

        private void commit(Consumer<Transaction> changes)
        {
            applied.clear();
            changes.accept(null);
            if (applied.contains(failing)) {
                throw new TrinoException(code, "failed");
            }
            commits.add(List.copyOf(applied));
        }
    }
}

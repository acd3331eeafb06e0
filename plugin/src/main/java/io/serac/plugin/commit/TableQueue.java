package io.serac.plugin.commit;

import com.google.common.collect.Lists;
import io.trino.spi.TrinoException;
import org.apache.iceberg.Transaction;
import org.jspecify.annotations.Nullable;

import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;

import static io.serac.common.SeracErrorCode.ICEBERG_COMMIT_STATE_UNKNOWN;

/// One server's commits to one table, which take turns in the order of their arrival.
final class TableQueue
{
    /// Keeps a commit short enough to win against other servers.
    private static final int MAX_GROUP_SIZE = 64;

    private final Lock turn = new ReentrantLock(true);
    private final Queue<Member> waiting = new ConcurrentLinkedQueue<>();

    /// Its mutable fields are guarded by the turn.
    private static final class Member
    {
        private final Object group;
        private final Consumer<Transaction> change;
        private final CountDownLatch taken = new CountDownLatch(1);
        private boolean done;
        private @Nullable TrinoException unknownOutcome;

        Member(Object group, Consumer<Transaction> change)
        {
            this.group = group;
            this.change = change;
        }
    }

    <T> T inTurn(Supplier<T> commit)
            throws InterruptedException
    {
        turn.lockInterruptibly();
        try {
            return commit.get();
        }
        finally {
            turn.unlock();
        }
    }

    /// Commits the change along with those of the same group that are waiting by then. If that fails, each tries alone.
    ///
    /// @param patience how long to wait for others before asking for the turn
    /// @param committer commits a change, and throws `TrinoException`
    /// @param executor runs a shared commit, which the cancellation of one statement must not interrupt
    void together(Object group, Duration patience, Consumer<Transaction> change, Consumer<Consumer<Transaction>> committer, Executor executor)
            throws InterruptedException
    {
        Member self = new Member(group, change);
        waiting.add(self);
        try {
            boolean _ = self.taken.await(patience.toNanos(), TimeUnit.NANOSECONDS);
            turn.lockInterruptibly();
        }
        catch (InterruptedException e) {
            if (waiting.remove(self)) {
                throw e;
            }
            // Another statement has taken the change along, so only its outcome is left to learn
            turn.lock();
            Thread.currentThread().interrupt();
        }
        try {
            if (waiting.remove(self)) {
                lead(self, committer, executor);
            }
            if (self.unknownOutcome != null) {
                throw new TrinoException(ICEBERG_COMMIT_STATE_UNKNOWN, self.unknownOutcome.getMessage(), self.unknownOutcome);
            }
            if (!self.done) {
                if (Thread.interrupted()) {
                    throw new InterruptedException();
                }
                committer.accept(change);
            }
        }
        finally {
            turn.unlock();
        }
    }

    private void lead(Member leader, Consumer<Consumer<Transaction>> committer, Executor executor)
    {
        List<Member> members = Lists.newArrayList(leader);
        for (Member other : waiting) {
            if (members.size() < MAX_GROUP_SIZE && other.group.equals(leader.group) && waiting.remove(other)) {
                members.add(other);
                other.taken.countDown();
            }
        }
        if (members.size() == 1) {
            return;
        }
        try {
            CompletableFuture.runAsync(() -> committer.accept(transaction -> members.forEach(member -> member.change.accept(transaction))), executor).join();
            members.forEach(member -> member.done = true);
        }
        catch (CompletionException e) {
            // Only a coded failure promises that nothing was committed
            TrinoException failure = e.getCause() instanceof TrinoException coded ? coded : new TrinoException(ICEBERG_COMMIT_STATE_UNKNOWN, "Cannot tell whether the change was committed: " + e.getCause(), e);
            if (Commits.outcomeUnknown(failure)) {
                members.forEach(member -> member.unknownOutcome = failure);
            }
        }
    }
}

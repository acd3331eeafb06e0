package io.serac.plugin.commit;

import com.google.common.base.Stopwatch;
import io.airlift.log.Logger;
import io.serac.plugin.commit.Attempt.LostRaceException;
import org.apache.iceberg.TableMetadata;

import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

import static org.apache.iceberg.TableProperties.COMMIT_MAX_RETRY_WAIT_MS;
import static org.apache.iceberg.TableProperties.COMMIT_MIN_RETRY_WAIT_MS;
import static org.apache.iceberg.TableProperties.COMMIT_NUM_RETRIES;
import static org.apache.iceberg.TableProperties.COMMIT_TOTAL_RETRY_TIME_MS;
import static org.apache.iceberg.TableProperties.COMMIT_TOTAL_RETRY_TIME_MS_DEFAULT;

/// Starts over after a lost race, as the table's `commit.retry.*` properties say. Iceberg's own loop logs each one as a warning.
final class Retries
{
    private static final Logger log = Logger.get(Retries.class);

    // For tables that set none. Iceberg's four retries are too few for a busy table, and its waits too long for so many
    private static final int RETRIES = 100;
    private static final int MIN_WAIT_MILLIS = 20;
    private static final int MAX_WAIT_MILLIS = 1000;

    private Retries() {}

    static <T> T run(TableMetadata settings, Supplier<T> attempt)
    {
        Stopwatch elapsed = Stopwatch.createStarted();
        for (int retry = 0; ; retry++) {
            try {
                return attempt.get();
            }
            catch (LostRaceException e) {
                if (retry >= settings.propertyTryAsInt(COMMIT_NUM_RETRIES, RETRIES)
                        || elapsed.elapsed().toMillis() > settings.propertyTryAsInt(COMMIT_TOTAL_RETRY_TIME_MS, COMMIT_TOTAL_RETRY_TIME_MS_DEFAULT)) {
                    throw e;
                }
                log.debug("Trying again: %s", e.getMessage());
                double wait = Math.min(
                        settings.propertyTryAsInt(COMMIT_MIN_RETRY_WAIT_MS, MIN_WAIT_MILLIS) * Math.pow(1.5, retry),
                        settings.propertyTryAsInt(COMMIT_MAX_RETRY_WAIT_MS, MAX_WAIT_MILLIS));
                try {
                    // Rivals that wait equally long meet again
                    TimeUnit.MILLISECONDS.sleep((long) (wait * ThreadLocalRandom.current().nextDouble(0.5, 1.5)));
                }
                catch (InterruptedException _) {
                    Thread.currentThread().interrupt();
                    throw e;
                }
            }
        }
    }
}

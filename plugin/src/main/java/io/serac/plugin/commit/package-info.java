/// Commits changes to tables. [Commits] queues, retries and reports; [Attempt] is one try.
package io.serac.plugin.commit;

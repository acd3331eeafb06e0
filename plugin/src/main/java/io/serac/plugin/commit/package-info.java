/// Commits changes to tables. [Commits] is the way in: it waits in a [TableQueue], makes an [Attempt], and [Retries] after a lost race.
package io.serac.plugin.commit;

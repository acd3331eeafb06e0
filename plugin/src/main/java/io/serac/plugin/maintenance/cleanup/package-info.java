/// Deletes files: [ExpireSnapshots], [RemoveOrphanFiles] and [Purge] propose them, and [Ownership] alone decides and deletes.
package io.serac.plugin.maintenance.cleanup;

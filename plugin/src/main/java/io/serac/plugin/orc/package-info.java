/// ORC files, through Trino's ORC library.
///
/// [io.serac.plugin.orc.OrcFile] reads them: [io.serac.plugin.orc.OrcSelection] says what to decode, and
/// [io.serac.plugin.orc.OrcPruning] which stripes and row groups to leave out.
package io.serac.plugin.orc;

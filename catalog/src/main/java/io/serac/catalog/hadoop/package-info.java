/// The catalog that is only a folder, laid out as Spark's Hadoop catalog: `warehouse/namespace/table/metadata/vN.metadata.json`.
///
/// [HadoopBackend] maps names to folders, [HadoopTable] finds and adds versions, and [AtomicFiles] makes that safe between processes.
package io.serac.catalog.hadoop;

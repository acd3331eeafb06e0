/// Turns pages into a table's data files, on any node. A [WriteTarget] says where and how, [DataWriters] starts a
/// [DataWriter] for it, and each finished file is described by a [NewFile]. A format plugs in through [FormatWriter].
package io.serac.plugin.write.file;

package io.serac.plugin.write;

import io.serac.plugin.write.file.WriteTarget;

/// A handle whose page sinks write data files.
public interface WritingHandle
{
    WriteTarget target();
}

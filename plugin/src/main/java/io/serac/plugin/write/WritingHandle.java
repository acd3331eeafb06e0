package io.serac.plugin.write;

import io.serac.plugin.write.file.WriteTarget;

/// A handle whose page sinks write data files. A table procedure's handle may be one too.
public interface WritingHandle
{
    WriteTarget target();
}

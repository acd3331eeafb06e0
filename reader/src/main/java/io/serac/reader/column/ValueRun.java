package io.serac.reader.column;

import io.serac.reader.decode.Mask;
import io.serac.reader.decode.PageValues;

/// The values of a page that the mask selects, counted from `first`.
record ValueRun(PageValues values, int first, Mask selected) {}

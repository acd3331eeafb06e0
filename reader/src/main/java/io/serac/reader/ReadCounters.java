package io.serac.reader;

/// Pages are counted in the row groups that were read, for the columns that were opened.
public record ReadCounters(long rowGroupsRead, long rowGroupsSkipped, long pagesRead, long pagesSkipped) {}

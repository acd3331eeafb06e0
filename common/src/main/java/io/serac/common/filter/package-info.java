/// The row filter that the connector accepts from Trino, the planner tests against manifests, and the reader runs on rows.
package io.serac.common.filter;

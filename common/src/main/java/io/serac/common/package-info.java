/// What every module shares: error codes, and the row filter in [io.serac.common.filter].
package io.serac.common;

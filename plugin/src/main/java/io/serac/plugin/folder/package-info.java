/// Where tables keep their files, and which tables share a place. Deleting files and adopting them both depend on that.
package io.serac.plugin.folder;

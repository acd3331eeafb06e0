/// Branches and tags. [Refs] changes them; [BranchFacet], [CreateTag] and [DropTag] are its SQL.
package io.serac.plugin.ref;

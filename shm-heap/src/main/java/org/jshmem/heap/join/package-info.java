/** How JVMs that no launcher started find each other, and notice when one of them dies. */
@NullMarked
package org.jshmem.heap.join;

import org.jspecify.annotations.NullMarked;

/** Records and lines, beside the same work written by hand. */
@NullMarked
package org.jshmem.bench.records;

import org.jspecify.annotations.NullMarked;

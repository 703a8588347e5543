/** The seam through which a tool, such as the race checker, sees every access and every ordering. */
@NullMarked
package org.jshmem.internal.observer;

import org.jspecify.annotations.NullMarked;

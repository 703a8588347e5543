package org.jshmem.atomics.sync;

import java.util.Set;

/** Finds the line of the user's program that called the library. It walks the stack, so it is for slow paths only. */
public final class CallSite {
    static final String UNKNOWN = "an unknown line";

    private static final String ROOT = "org.jshmem";

    /** The packages below the root, with their own, whose code a call of the API can reach. */
    private static final Set<String> BRANCHES = Set.of("internal", "atomics", "heap", "ucx", "check", "profile");

    private CallSite() {}

    /** Returns the innermost frame of neither the library nor the JDK, such as {@code App.main(App.java:12)}. */
    public static String find() {
        return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                .walk(frames -> frames.filter(frame -> isProgram(frame.getDeclaringClass()))
                        .findFirst())
                .map(frame -> frame.getClassName() + "." + frame.getMethodName() + "(" + frame.getFileName() + ":"
                        + frame.getLineNumber() + ")")
                .orElse(UNKNOWN);
    }

    /** Whether a package holds the library's own code, as opposed to a program that shares the root's name. */
    public static boolean isLibrary(String packageName) {
        return packageName.equals(ROOT)
                || (packageName.startsWith(ROOT + ".")
                        && BRANCHES.contains(packageName.split("\\.", -1)[2]));
    }

    private static boolean isProgram(Class<?> type) {
        return type.getClassLoader() != null && !isLibrary(type.getPackageName());
    }
}

package org.jshmem.atomics.sync;

/** Finds the line of the user's program that called the library. It walks the stack, so it is for slow paths only. */
public final class CallSite {
    static final String UNKNOWN = "an unknown line";

    private static final String API_PACKAGE = "org.jshmem";

    private CallSite() {}

    /**
     * Returns, for instance, {@code App.main(App.java:12)}. A program enters the library through the API's package, so
     * the frame below those is the program's, whichever packages lie above them.
     */
    public static String find() {
        return StackWalker.getInstance()
                .walk(frames -> frames.dropWhile(frame -> !isApi(frame))
                        .dropWhile(frame -> isApi(frame) || frame.getClassName().startsWith("java."))
                        .findFirst())
                .map(frame -> frame.getClassName() + "." + frame.getMethodName() + "(" + frame.getFileName() + ":"
                        + frame.getLineNumber() + ")")
                .orElse(UNKNOWN);
    }

    private static boolean isApi(StackWalker.StackFrame frame) {
        String name = frame.getClassName();
        return name.lastIndexOf('.') == API_PACKAGE.length() && name.startsWith(API_PACKAGE);
    }
}

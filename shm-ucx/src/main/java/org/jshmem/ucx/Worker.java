package org.jshmem.ucx;

/**
 * Sends and receives the messages of one process. Messages to one endpoint arrive whole and in order. One thread at a
 * time may use a worker, except for {@link #sleep}. Headers and data are given by their addresses.
 */
interface Worker {
    /** What {@link #send} returns if the buffers are free already. */
    long DONE = 0;

    /** What a worker tells its owner, from inside {@link #progress} or {@link #send}. */
    interface Listener {
        /**
         * A message has come. The addresses last until this method returns, and so does the endpoint.
         *
         * @param sender the endpoint for an answer, or 0 if the sender wants none
         */
        void received(long header, long headerBytes, long data, long bytes, long sender);

        /** The endpoint that leads to this host's agent has failed. */
        void failed(int host, String reason);
    }

    /** A message has not been sent. */
    final class SendException extends Exception {
        private static final long serialVersionUID = 1;

        /** Whether the connection has broken, which the other side notices too. */
        final boolean disconnected;

        SendException(String reason, boolean disconnected) {
            super(reason);
            this.disconnected = disconnected;
        }
    }

    /** Call it before the first {@link #progress}. */
    void setListener(Listener listener);

    /** Starts to send a message, and returns a request. The header and the data must stay until {@link #isDone}. */
    long send(long endpoint, long header, long data, long bytes, boolean wantsAnswer) throws SendException;

    /** Once this method has returned true or thrown, the request is gone. */
    boolean isDone(long request) throws SendException;

    /** Sends and receives without waiting, and returns whether there was anything. Throws what the listener throws. */
    boolean progress();

    /** Prepares for {@link #sleep}. Returns false if there is more to {@link #progress} first. */
    boolean arm();

    /** Sleeps until something happens, or for that long. */
    void sleep(int millis);
}

import org.jshmem.LongArray;
import org.jshmem.Shmem;

/** Every PE greets, and adds its number to a word on PE 0: {@code shmemrun -n 4 Hello.java}. */
final class Hello {
    private Hello() {}

    public static void main(String[] args) {
        try (Shmem shmem = Shmem.init()) {
            if (args.length > 0) {
                if (shmem.myPe() == 0) {
                    System.err.println("usage: shmemrun [-n PES] Hello.java, with no argument after it");
                    shmem.globalExit(2);
                }
                return;
            }
            shmem.printf("hello, I am one of %d", shmem.nPes());

            LongArray sum = shmem.allocLongs(1); // One zeroed copy on every PE.
            long start = System.nanoTime();
            sum.on(0).atomicAdd(0, shmem.myPe() + 1); // PE 0's copy; PE 0 takes no part.
            shmem.barrierAll(); // Now every addition has arrived.
            double millis = (System.nanoTime() - start) / 1e6;

            if (shmem.myPe() == 0) {
                long expected = shmem.nPes() * (shmem.nPes() + 1L) / 2;
                if (sum.get(0) != expected) {
                    throw new AssertionError("the sum is " + sum.get(0) + ", not " + expected);
                }
                System.out.printf("The numbers 1 to %d add up to %d, in %.2f ms%n", shmem.nPes(), sum.get(0), millis);
            }
        }
    }
}

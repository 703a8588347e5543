package org.jshmem.bench;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jshmem.bench.domain.JacobiWithSignals;
import org.jshmem.bench.domain.StencilOnDomain;
import org.jshmem.bench.harness.Result;
import org.jshmem.bench.twins.GupsOnThreads;
import org.jshmem.bench.twins.JacobiOnThreads;
import org.jshmem.bench.twins.SortOnThreads;

/**
 * A program on PEs and its two twins, each timed from launch to exit. All three are compiled beforehand, and must print the
 * same checksum.
 *
 * @param options the first arguments of the program on PEs
 * @param twinOptions the first arguments of the twins
 * @param sizes the further arguments of all three, for about 5 s on two PEs
 * @param briefSizes those for a run that only checks
 * @param inC a program of {@code peers/programs}
 */
record WholeProgram(
        Main main,
        List<String> options,
        List<String> twinOptions,
        List<String> sizes,
        List<String> briefSizes,
        String inC,
        Class<?> onThreads) {
    /** Where the program on PEs is. */
    sealed interface Main {}

    record Example(String name) implements Main {}

    record InThisJar(Class<?> type) implements Main {}

    static final Peer MPI = new Peer.Twin("mpi");
    static final Peer THREADS = new Peer.Twin("threads");

    private static final String CHECKSUM = "Checksum ";
    private static final String VECTOR_API = "--add-modules=jdk.incubator.vector";

    static WholeProgram of(Metric metric) {
        return switch (metric) {
            case PROGRAM_JACOBI -> jacobi(new InThisJar(JacobiWithSignals.class), List.of("vector"), 2, 1024, 5000);
            case PROGRAM_JACOBI_PLAIN ->
                jacobi(new InThisJar(JacobiWithSignals.class), List.of("plain"), 2, 1024, 5000);
            case PROGRAM_DOMAIN_2D -> jacobi(new InThisJar(StencilOnDomain.class), List.of("2"), 2, 1024, 20_000);
            case PROGRAM_DOMAIN_3D -> jacobi(new InThisJar(StencilOnDomain.class), List.of("3"), 3, 256, 400);
            case PROGRAM_DOMAIN_PLAIN -> jacobi(new Example("Jacobi"), List.of(), 2, 1024, 20_000);
            case PROGRAM_SORT ->
                new WholeProgram(
                        new Example("BucketSort"),
                        List.of("--no-check"),
                        List.of(),
                        List.of("4000000", "100"),
                        List.of("5000", "2"),
                        "program_sort_mpi",
                        SortOnThreads.class);
            case PROGRAM_GUPS ->
                new WholeProgram(
                        new Example("Gups"),
                        List.of("--no-check"),
                        List.of(),
                        List.of("26"),
                        List.of("14"),
                        "program_gups_mpi",
                        GupsOnThreads.class);
            default -> throw new IllegalArgumentException(metric.id());
        };
    }

    /** The twins take the number of axes first. */
    private static WholeProgram jacobi(Main main, List<String> options, int axes, int size, int steps) {
        List<String> twinOptions = List.of(Integer.toString(axes));
        return new WholeProgram(
                main,
                options,
                twinOptions,
                List.of(Integer.toString(size), Integer.toString(steps)),
                List.of("38", "5"),
                "program_jacobi_mpi",
                JacobiOnThreads.class);
    }

    /** The example's time, then its twins'. */
    List<Result> measure(Metric metric, int pes, boolean brief, Launches launches, CPeers cPeers, PrintWriter log)
            throws IOException, InterruptedException {
        List<String> arguments = joined(twinOptions, brief ? briefSizes : sizes);
        // The example runs between the twins, so that it is next in time to both.
        Optional<Finished> mpi = cPeers.program(inC, pes, arguments, log);
        Finished own = runOnPes(metric, brief, launches);
        List<String> jvmOptions = onThreads == JacobiOnThreads.class ? List.of(VECTOR_API) : List.of();
        Finished threads = Launches.onThreads(pes, jvmOptions, onThreads, arguments);

        List<Result> results = new ArrayList<>(List.of(Result.median(metric.id(), 0, own.nanos())));
        if (mpi.isPresent()) {
            requireSameChecksum(own, mpi.get(), metric.idOf(MPI));
            results.add(Result.median(metric.idOf(MPI), 0, mpi.get().figure("wall")));
        }
        requireSameChecksum(own, threads, metric.idOf(THREADS));
        results.add(Result.median(metric.idOf(THREADS), 0, threads.nanos()));
        return results;
    }

    static void requireSameChecksum(Finished example, Finished twin, String name) throws IOException {
        if (!twin.after(CHECKSUM).equals(example.after(CHECKSUM))) {
            throw new IOException(name + " and the example disagree: their checksums are " + twin.after(CHECKSUM)
                    + " and " + example.after(CHECKSUM));
        }
    }

    /** Compiles one of the examples into a folder. */
    static void compile(String example, Path classes) throws IOException, InterruptedException {
        Path source = Path.of(System.getProperty("jshmem.bench.examples", "examples"), example + ".java");
        Finished.run(List.of(
                        Launches.jdkTool("javac"),
                        "-J-XX:TieredStopAtLevel=1",
                        "-proc:none",
                        "-cp",
                        Jobs.CLASS_PATH,
                        "-d",
                        classes.toString(),
                        source.toString()))
                .orFail("compiling " + source);
    }

    /** A small job goes first, so that the timed one does not read the Vector API's classes from the disk. */
    private Finished runOnPes(Metric metric, boolean brief, Launches launches)
            throws IOException, InterruptedException {
        try (TemporaryFolder classes = new TemporaryFolder()) {
            String name = putMainInto(classes.path);
            boolean bound = launches.isAskedToBind();
            Finished small = launches.launch(metric, bound, classes.path, name, joined(options, briefSizes));
            return brief ? small : launches.launch(metric, bound, classes.path, name, joined(options, sizes));
        }
    }

    /** Puts the classes of the program on PEs into a folder, and returns the name of its main class. */
    private String putMainInto(Path classes) throws IOException, InterruptedException {
        return switch (main) {
            case InThisJar(Class<?> type) -> {
                Launches.copyNest(type, classes);
                yield type.getName();
            }
            case Example(String name) -> {
                compile(name, classes);
                yield name;
            }
        };
    }

    private static List<String> joined(List<String> first, List<String> further) {
        return Stream.concat(first.stream(), further.stream()).toList();
    }
}

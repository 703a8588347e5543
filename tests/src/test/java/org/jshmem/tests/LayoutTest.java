package org.jshmem.tests;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jshmem.ShmemListener;
import org.jshmem.atomics.Far;
import org.jshmem.atomics.Transport;
import org.jshmem.atomics.sync.CallSite;
import org.jshmem.atomics.sync.TeamHosts;
import org.jshmem.heap.ThisPe;
import org.jshmem.heap.job.JobControl;
import org.jshmem.tests.support.Command;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The table of modules and packages in docs/architecture.md. */
class LayoutTest {
    /** Some packages, in ArchUnit's notation, with their module and the libraries that they may use. */
    record Layer(String module, String packages, List<String> libraries) {
        Layer(String module, String packages, String... libraries) {
            this(module, packages, List.of(libraries));
        }
    }

    private static final String API = "org.jshmem";
    private static final String INTERNAL = "org.jshmem.internal..";
    private static final String TOOLS = "org.jshmem.[profile|check]..";

    /** A layer may use only itself and those before it. */
    static final List<Layer> LAYERS = List.of(
            new Layer("shm-heap", "org.jshmem.heap.linux"),
            new Layer("shm-heap", "org.jshmem.heap.job", "org.slf4j"),
            new Layer("shm-heap", "org.jshmem.heap.join"),
            new Layer("shm-heap", "org.jshmem.heap"),
            new Layer("shm-atomics", "org.jshmem.atomics"),
            new Layer("shm-atomics", "org.jshmem.atomics.sync"),
            new Layer("shm-api", INTERNAL),
            new Layer("shm-api", API),
            new Layer("shm-ucx", "org.jshmem.ucx"),
            new Layer("shm-tools", TOOLS, "com.google.gson..", "com.samskivert..", "org.HdrHistogram"),
            new Layer("shm-launcher", "org.jshmem.launcher..", "jnr..", "com.kenai..", "org.openjdk.jmh.."));

    private static final DescribedPredicate<JavaClass> JDK =
            resideInAnyPackage("", "java..", "javax..", "com.sun..", "jdk..", "org.jspecify..");

    /** The one exception to the order of the layers: the internal packages may use these. */
    private static final DescribedPredicate<JavaClass> PUBLIC_VOCABULARY =
            DescribedPredicate.describe("are the public enums, exceptions and interfaces", candidate -> {
                JavaClass type = candidate.getBaseComponentType();
                return type.getPackageName().equals(API)
                        && isPublic(type)
                        && (type.isEnum() || type.isInterface() || type.isAssignableTo(Throwable.class));
            });

    private static final Set<String> SEAMS = Set.of(
            "Peer",
            "Far",
            // The rendezvous, and the slots in which it meets.
            "Rendezvous",
            "FlatRendezvous",
            "ArrivalRelay",
            "TeamHosts",
            "TeamSlot",
            "TeamSlots",
            "LockCopies",
            "FanOut",
            "FanIn");

    private static final Map<String, JavaClasses> MODULES = new HashMap<>();

    @ParameterizedTest
    @FieldSource("LAYERS")
    void aPackageUsesOnlyThoseBeforeItAndItsOwnLibraries(Layer layer) {
        String[] allowed = Stream.concat(
                        LAYERS.subList(0, LAYERS.indexOf(layer) + 1).stream().map(Layer::packages),
                        layer.libraries.stream())
                .toArray(String[]::new);
        DescribedPredicate<JavaClass> usable = JDK.or(resideInAnyPackage(allowed));

        classes()
                .that(resideInAPackage(layer.packages))
                .should()
                .onlyDependOnClassesThat(layer.packages.equals(INTERNAL) ? usable.or(PUBLIC_VOCABULARY) : usable)
                .check(classesOf(layer.module));
    }

    @Test
    void aModuleHoldsOnlyItsOwnPackages() {
        for (String module : LAYERS.stream().map(Layer::module).distinct().toList()) {
            String[] own = LAYERS.stream()
                    .filter(layer -> layer.module.equals(module))
                    .map(Layer::packages)
                    .toArray(String[]::new);

            classes().should().resideInAnyPackage(own).check(classesOf(module));
        }
    }

    @ParameterizedTest
    @CsvSource({"shm-api, org.jshmem.internal.(**)", "shm-tools, org.jshmem.(**)", "shm-launcher, org.jshmem.(**)"})
    void thePackagesOfOneLayerAreFreeOfCycles(String module, String packages) {
        slices().matching(packages).should().beFreeOfCycles().check(classesOf(module));
    }

    /** A far PE's heap is a hole in this host's file, so a caller that had to remember that would fail in silence. */
    @ParameterizedTest
    @ValueSource(strings = {"shm-atomics", "shm-api", "shm-tools"})
    void onlyPeerTheRendezvousTheLockAndTheFanOutAskWhereAPeIs(String module) {
        DescribedPredicate<JavaAccess<?>> asksWhere = DescribedPredicate.describe("asks where a PE is", access -> {
            JavaClass owner = access.getTargetOwner();
            return owner.isEquivalentTo(Far.class)
                    || owner.isEquivalentTo(Transport.class)
                    || owner.isEquivalentTo(TeamHosts.class)
                    || (owner.isEquivalentTo(ThisPe.class) && access.getName().matches("isFar|SPANS_HOSTS"))
                    || (owner.isEquivalentTo(JobControl.class)
                            && access.getName().equals("hostOf"));
        });
        noClasses()
                .that(DescribedPredicate.describe("are no seam", type -> !SEAMS.contains(type.getSimpleName())))
                .should()
                .accessTargetWhere(asksWhere)
                .check(classesOf(module));
    }

    /** Or a report would name a line of the library as the program's. */
    @ParameterizedTest
    @ValueSource(strings = {"shm-heap", "shm-atomics", "shm-api", "shm-ucx", "shm-tools"})
    void reportsKnowEveryPackageOfTheLibrary(String module) {
        assertThat(classesOf(module)).extracting(JavaClass::getPackageName).allMatch(CallSite::isLibrary);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            shm-junit | org.jshmem org.jshmem.launcher org.jshmem.junit org.junit.. org.opentest4j \
                        org.jshmem.internal.observer org.jshmem.internal.mailbox
            examples  | org.jshmem com.example org.openjdk.jmh.annotations org.jtransforms..
            jmh       | org.jshmem org.jshmem.launcher org.jshmem.bench.. org.openjdk.jmh.. net.openhft.. picocli \
                        com.google.gson.. org.agrona.. io.aeron.. org.HdrHistogram
            """)
    void whatIsBuiltOnTheLibraryUsesOnlyItsApi(String module, String allowed) {
        classes()
                .should()
                .onlyDependOnClassesThat(JDK.or(resideInAnyPackage(allowed.split(" +", -1))))
                .check(classesOf(module));
    }

    @Test
    void theApisPackageHoldsOnlyPublicTypesAndTheirSupertypes() {
        assertThat(apiTypes())
                .filteredOn(
                        type -> type.isTopLevelClass() && !type.getSimpleName().equals("package-info"))
                .allMatch(type ->
                        isPublic(type) || type.getAllSubclasses().stream().anyMatch(LayoutTest::isPublic));
    }

    @Test
    void publicTypesAreFinalOrSealedExceptThoseThatProgramsImplement() {
        assertThat(apiTypes().stream()
                        .filter(type -> isPublic(type) && !type.getModifiers().contains(JavaModifier.FINAL))
                        .filter(type -> !type.reflect().isSealed())
                        .map(JavaClass::getName))
                .contains(ShmemListener.class.getName())
                .isSubsetOf(ShmemListener.class.getName(), "org.jshmem.Mailbox$Handler");
    }

    @Test
    void noPublicSignatureShowsAnInternalType() {
        assertThat(apiTypes().stream()
                        .filter(LayoutTest::isPublic)
                        .flatMap(type -> type.getAllMembers().stream())
                        .filter(member -> member.getModifiers().contains(JavaModifier.PUBLIC))
                        .flatMap(member -> member.getAllInvolvedRawTypes().stream()))
                .isNotEmpty()
                .allMatch(type -> JDK.test(type) || (type.getPackageName().equals(API) && isPublic(type)));
    }

    /** A PE's class path has none of the profile's libraries. */
    @Test
    void theProfilerNeedsNoLibraryInAPe() {
        assertThat(classesOf("shm-tools").get("org.jshmem.profile.Profiler").getTransitiveDependenciesFromSelf())
                .extracting(Dependency::getTargetClass)
                .filteredOn(type -> !JDK.test(type))
                .extracting(JavaClass::getPackageName)
                .contains("org.jshmem.profile")
                .allMatch(name -> name.matches("(org\\.jshmem|org\\.slf4j|sun)(\\..+)?"));
    }

    private static List<JavaClass> apiTypes() {
        return classesOf("shm-api").stream().filter(resideInAPackage(API)).toList();
    }

    private static boolean isPublic(JavaClass type) {
        return type.getModifiers().contains(JavaModifier.PUBLIC);
    }

    private static JavaClasses classesOf(String module) {
        Path classes = Command.ROOT.resolve(module + "/target/classes");
        assertThat(classes).as("build the module " + module + " first").isDirectory();
        return MODULES.computeIfAbsent(module, _ -> new ClassFileImporter().importPath(classes));
    }
}

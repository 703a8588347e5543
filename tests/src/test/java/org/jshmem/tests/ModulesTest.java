package org.jshmem.tests;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noCodeUnits;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.ArrayList;
import java.util.List;
import org.jshmem.ShmemListener;
import org.jshmem.tests.support.Command;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The module table of docs/architecture.md. */
class ModulesTest {
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            shm-heap     | org.jshmem.heap.. org.slf4j
            shm-atomics  | org.jshmem.atomics org.jshmem.heap..
            shm-api      | org.jshmem org.jshmem.atomics org.jshmem.heap..
            shm-launcher | org.jshmem.launcher.. org.jshmem org.jshmem.atomics org.jshmem.heap.. jnr.. com.kenai.. \
                           net.openhft.. picocli org.jshmem.profile org.slf4j
            shm-tools    | org.jshmem.profile org.jshmem org.jshmem.atomics org.jshmem.heap.. org.HdrHistogram \
                           com.google.gson.. com.samskivert.mustache
            examples     | org.jshmem
            jmh          | org.jshmem.bench.. org.jshmem.launcher org.jshmem org.openjdk.jmh.. net.openhft.. picocli \
                           com.google.gson..
            shm-junit    | org.jshmem.junit org.jshmem.launcher org.jshmem org.junit.. org.opentest4j
            """)
    void aModuleDependsOnlyOnWhatTheTableAllows(String module, String allowed) {
        List<String> packages = new ArrayList<>(List.of(allowed.split(" +")));
        packages.addAll(List.of("", "java..", "javax..", "com.sun..", "org.jspecify.."));

        classes()
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(packages.toArray(String[]::new))
                .check(classesOf(module));
    }

    @Test
    void publicTypesAreFinalOrSealedExceptTheListener() {
        assertThat(classesOf("shm-api").stream()
                        .filter(type -> type.getModifiers().contains(JavaModifier.PUBLIC))
                        .filter(type -> !type.getModifiers().contains(JavaModifier.FINAL))
                        .filter(type -> !type.reflect().isSealed())
                        .map(JavaClass::getName))
                .containsExactly(ShmemListener.class.getName());
    }

    @Test
    void noPublicSignatureShowsTheFile() {
        DescribedPredicate<JavaClass> internal =
                JavaClass.Predicates.resideInAnyPackage("org.jshmem.heap..", "org.jshmem.atomics");

        noCodeUnits()
                .that()
                .arePublic()
                .and()
                .areDeclaredInClassesThat()
                .arePublic()
                .should()
                .haveRawReturnType(internal)
                .orShould()
                .haveRawParameterTypes(DescribedPredicate.describe(
                        "that are internal", types -> types.stream().anyMatch(internal)))
                .check(classesOf("shm-api"));
    }

    private static JavaClasses classesOf(String module) {
        return new ClassFileImporter().importPath(Command.ROOT.resolve(module + "/target/classes"));
    }
}

package org.jshmem.tests.release;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.jshmem.junit.ShmemTest;
import org.jshmem.tests.support.Command;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The breaks of the released API that japicmp does not report, or cannot tell from a harmless change. */
class ReleasedTypesTest {
    @ParameterizedTest(name = "{0}")
    @CsvSource({"shm-api, org.jshmem", "shm-launcher, org.jshmem.launcher", "shm-junit, org.jshmem.junit"})
    void aPublicTypeKeepsItsPublicSuperclasses(String module, String api) throws IOException, ClassNotFoundException {
        for (JavaClass type : released(module, api)) {
            for (JavaClass superclass : type.getAllRawSuperclasses()) {
                if (isPublic(superclass)) {
                    assertThat(today(type)).isAssignableTo(today(superclass));
                }
            }
        }
    }

    @Test
    void anEnumKeepsTheOrderOfItsConstants() throws IOException {
        URL[] jar = {jarOf("shm-api").toUri().toURL()};
        try (URLClassLoader release = new URLClassLoader(jar, ClassLoader.getPlatformClassLoader())) {
            assertThat(released("shm-api", "org.jshmem"))
                    .filteredOn(JavaClass::isEnum)
                    .isNotEmpty()
                    .allSatisfy(type -> assertThat(constants(today(type)))
                            .startsWith(constants(release.loadClass(type.getName()))));
        }
    }

    @Test
    void theAnnotationKeepsItsDefault() throws NoSuchMethodException {
        assertThat(ShmemTest.class.getMethod("pes").getDefaultValue()).isEqualTo(new int[] {2});
        assertThat(ShmemTest.class.getMethod("check").getDefaultValue()).isEqualTo(false);
    }

    private static Path jarOf(String module) {
        return Command.ROOT.resolve(
                module, "src/release", module + "-" + System.getProperty("jshmem.baseline") + ".jar");
    }

    private static List<JavaClass> released(String module, String api) throws IOException {
        try (JarFile jar = new JarFile(jarOf(module).toFile())) {
            List<JavaClass> types = new ClassFileImporter()
                    .importJar(jar).stream()
                            .filter(type -> type.getPackageName().equals(api) && isPublic(type))
                            .toList();
            assertThat(types).isNotEmpty();
            return types;
        }
    }

    private static Class<?> today(JavaClass type) throws ClassNotFoundException {
        return Class.forName(type.getName());
    }

    private static String[] constants(Class<?> type) {
        return Stream.of(type.getEnumConstants()).map(Object::toString).toArray(String[]::new);
    }

    private static boolean isPublic(JavaClass type) {
        return type.getModifiers().contains(JavaModifier.PUBLIC)
                && type.getEnclosingClass().map(ReleasedTypesTest::isPublic).orElse(true);
    }
}

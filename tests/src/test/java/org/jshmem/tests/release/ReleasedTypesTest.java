package org.jshmem.tests.release;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.util.List;
import java.util.jar.JarFile;
import org.jshmem.tests.support.Command;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What japicmp leaves to a test, because it cannot tell a hidden superclass from a public one. */
class ReleasedTypesTest {
    @ParameterizedTest(name = "{0}")
    @CsvSource({"shm-api, org.jshmem", "shm-launcher, org.jshmem.launcher", "shm-junit, org.jshmem.junit"})
    void aPublicTypeKeepsItsPublicSuperclasses(String module, String api) throws IOException {
        String name = module + "-" + System.getProperty("jshmem.baseline") + ".jar";
        try (JarFile release =
                new JarFile(Command.ROOT.resolve(module, "src/release", name).toFile())) {
            List<JavaClass> released = new ClassFileImporter()
                    .importJar(release).stream()
                            .filter(type -> type.getPackageName().equals(api) && isPublic(type))
                            .toList();

            assertThat(released).isNotEmpty().allSatisfy(type -> {
                for (JavaClass superclass : type.getAllRawSuperclasses()) {
                    if (isPublic(superclass)) {
                        assertThat(Class.forName(type.getName())).isAssignableTo(Class.forName(superclass.getName()));
                    }
                }
            });
        }
    }

    private static boolean isPublic(JavaClass type) {
        return type.getModifiers().contains(JavaModifier.PUBLIC);
    }
}

package org.jshmem.launcher.program;

import java.io.Serializable;
import java.util.List;
import org.jshmem.launcher.linux.JobFiles;

/**
 * A source file's classes, as a jar's bytes. The other fields are those of its {@link Executable}.
 *
 * @param classPath what follows that jar
 */
@SuppressWarnings("ArrayRecordComponent")
public record CompiledSource(
        byte[] jar, String classPath, List<String> mainClasses, List<String> roots, List<String> jvmOptions)
        implements Serializable {
    Executable writeTo(JobFiles files) {
        return new Executable(
                files.write("jshmem-classes-", out -> out.write(jar)) + ":" + classPath,
                mainClasses,
                roots,
                jvmOptions);
    }
}

package org.jshmem.tests.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.util.List;
import org.jshmem.tests.support.Command;
import org.jshmem.tests.support.Outcome;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Who may use a file once {@code save} has replaced it. It needs root, to make other users' files, and setfacl. */
class PermissionsTest {
    private static final List<String> FILES = List.of("group", "public", "shunned", "owner", "acl", "inheriting/plain");

    @TempDir
    Path folder;

    @BeforeEach
    void makeOldFiles() {
        assumeTrue(shell("[ $(id -u) = 0 ] && command -v setfacl").status() == 0, "it needs root and setfacl");
        shell("""
                set -e
                mkdir inheriting
                touch "$@"
                chgrp 4242 group public shunned acl
                chmod 640 group inheriting/plain
                chmod 664 public
                chmod 604 shunned
                chown 4243 owner && chmod 660 owner
                chmod 604 acl && setfacl -m user:4244:rw,user:4245:- acl
                setfacl -m default:user:4244:rw inheriting
                """).assertHealthy();
    }

    @Test
    void theOwnerTheGroupTheModeAndTheAclAreKept() {
        String before = rights();

        Programs.job(2, Programs.SaveOnce.class, FILES.toArray())
                .in(folder)
                .run()
                .assertHealthy();

        assertThat(rights()).isEqualTo(before);
        assertThat(folder.resolve("acl")).hasSize(128 + 2 * Long.BYTES);
    }

    @Test
    void aJvmWithoutNativeAccessKeepsThemToo() {
        String before = rights();

        Command.of(Command.JAVA, "-cp", Programs.classPath(), Programs.SaveOnce.class.getName(), FILES)
                .in(folder)
                .run()
                .assertHealthy();

        assertThat(rights()).isEqualTo(before);
        assertThat(folder.resolve("acl")).hasSize(128 + Long.BYTES);
    }

    @Test
    void aSavedFileIsNeverSetuid() {
        shell("chmod 6755 public").assertHealthy();

        Command.of(Command.JAVA, "-cp", Programs.classPath(), Programs.SaveOnce.class.getName(), "public")
                .in(folder)
                .run()
                .assertHealthy();

        assertThat(shell("stat -c %a public").lines()).containsExactly("755");
    }

    /** Without the capability to change owners, root is like any user who is not in the file's group. */
    @Test
    void whereTheGroupCannotBeKeptNobodyGainsARight() {
        Programs.job(1, Programs.SaveOnce.class, FILES.toArray())
                .under("setpriv", "--bounding-set=-chown", "--inh-caps=-chown")
                .in(folder)
                .run()
                .assertHealthy();

        assertThat(shell("stat -c '%n %u:%g %a' \"$@\"").lines())
                .containsExactly(
                        "group 0:0 600",
                        "public 0:0 644",
                        "shunned 0:0 600",
                        "owner 0:0 660",
                        "acl 0:0 600",
                        "inheriting/plain 0:0 640");
        assertThat(rights()).doesNotContain("4244");
    }

    @Test
    void aFileThatIsMountedAloneIsKeptAndTheCureIsNamed() {
        shell("echo old >outside && touch 'in side'").assertHealthy();
        assumeTrue(shell("unshare --mount true").status() == 0, "no mount namespaces");

        Outcome job = Programs.job(2, Programs.SaveOnce.class, "in side")
                .under("unshare", "--mount", "sh", "-c", "mount --bind outside 'in side' && exec \"$@\"", "sh")
                .in(folder)
                .run();

        assertThat(job.assertStatus(1).err())
                .contains("in side: it is mounted alone", "mount the folder that holds it");
        assertThat(folder.resolve("outside")).hasContent("old");
    }

    private String rights() {
        return shell("getfacl --numeric \"$@\"").assertHealthy().out();
    }

    private Outcome shell(String script) {
        return Command.bash(script, FILES).in(folder).run();
    }
}

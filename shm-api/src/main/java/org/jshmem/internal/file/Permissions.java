package org.jshmem.internal.file;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jshmem.heap.linux.ExtendedAttributes;
import org.jshmem.heap.linux.Syscalls;

/**
 * Gives a private draft the owner, group, mode and access control list (ACL) of the file that it replaces. Where some of
 * that cannot be done, the draft gets fewer rights, so that nobody gains any.
 *
 * <p>The mode alone would not do. Its group bits would apply to another group; on a file with an ACL they are that
 * list's mask; and they would switch on the entries that the draft has inherited from its folder's default ACL.
 */
final class Permissions {
    private static final String POSIX_ACL = "system.posix_acl_access";
    private static final List<String> ACLS = List.of(POSIX_ACL, "system.nfs4_acl");

    private static final int OWNER_BITS = 0b111_000_000;
    private static final int ALL_BITS = 0b111_111_111;

    /** With the setuid, setgid and sticky bits, which {@code cp} copies and which no draft may keep. */
    private static final int MODE_BITS = 0b111_111_111_111;

    private Permissions() {}

    static void copy(Path old, Path draft) throws IOException {
        Map<String, Object> status = Files.readAttributes(old, "unix:uid,gid,mode");
        int mode = (Integer) Objects.requireNonNull(status.get("mode")) & ALL_BITS;
        boolean sameGroup = adopt(draft, "unix:gid", Objects.requireNonNull(status.get("gid")));
        if (!adopt(draft, "unix:uid", Objects.requireNonNull(status.get("uid")))) {
            mode = (mode & ~OWNER_BITS) | (ownRights(old) << 6);
        }
        if (!(sameGroup ? copyAcl(old, draft) : dropAclIfOldHasNone(old, draft))) {
            mode &= OWNER_BITS;
        } else if (!sameGroup) {
            // Anyone may have moved between the group and the others, so both get only what both had.
            int common = (mode >> 3) & mode & 0b111;
            mode = (mode & OWNER_BITS) | (common << 3) | common;
        }
        // Only if needed: an NFS server may rewrite the ACL when the mode is set.
        if (((Integer) Files.getAttribute(draft, "unix:mode") & MODE_BITS) != mode) {
            Files.setAttribute(draft, "unix:mode", mode);
        }
    }

    /** Returns whether the draft now has that owner or group. Only root may give a file away, or to any group. */
    private static boolean adopt(Path draft, String attribute, Object id) throws IOException {
        if (Files.getAttribute(draft, attribute).equals(id)) {
            return true;
        }
        try {
            Files.setAttribute(draft, attribute, id);
            return true;
        } catch (IOException notPermitted) {
            return false;
        }
    }

    private static int ownRights(Path file) {
        return (Files.isReadable(file) ? 4 : 0) | (Files.isWritable(file) ? 2 : 0) | (Files.isExecutable(file) ? 1 : 0);
    }

    /** Returns whether the draft now has the old file's ACL, or none if that has none. */
    private static boolean copyAcl(Path old, Path draft) {
        if (!Syscalls.AVAILABLE) {
            return copyAclByCommand(old, draft);
        }
        try {
            for (String name : ACLS) {
                ExtendedAttributes.set(draft, name, ExtendedAttributes.get(old, name));
            }
            return true;
        } catch (IOException refused) {
            return false;
        }
    }

    /** An ACL cannot go to a file of another group, since one of its entries is the group's. */
    private static boolean dropAclIfOldHasNone(Path old, Path draft) {
        try {
            for (String name : ACLS) {
                if (!Syscalls.AVAILABLE || ExtendedAttributes.get(old, name).length > 0) {
                    return false;
                }
            }
            ExtendedAttributes.set(draft, POSIX_ACL, new byte[0]);
            return true;
        } catch (IOException refused) {
            return false;
        }
    }

    /** For a JVM without native access: the JDK has no call for Linux's ACLs. GNU's cp counts them as part of the mode. */
    private static boolean copyAclByCommand(Path old, Path draft) {
        try {
            return new ProcessBuilder("cp", "--attributes-only", "--preserve=mode", old.toString(), draft.toString())
                            .redirectOutput(Redirect.DISCARD)
                            .redirectError(Redirect.DISCARD)
                            .start()
                            .onExit()
                            .join()
                            .exitValue()
                    == 0;
        } catch (IOException noSuchCommand) {
            return false;
        }
    }
}

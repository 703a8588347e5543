package org.jshmem.internal.file;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.UUID;
import org.jshmem.internal.team.TeamState;

/**
 * Opens a file on every member, and proves that all will read the same bytes. One name may stand for a different file on
 * each host, or in each container, and another job may replace the file while the members open it.
 *
 * <p>The members compare three things in turn, and stop at the first that is equal on all: the file as their kernel
 * knows it; the file as its server knows it; and a hash of the whole content.
 */
final class SharedFile {
    /** File systems whose inode numbers and times come from a server, and so are the same on every client. */
    private static final Set<String> NETWORK_TYPES = Set.of("nfs", "nfs4", "lustre", "gpfs", "beegfs", "ceph");

    /** A second opening is usual on NFS, whose first answer may be stale, and beside a job that saves. */
    private static final int MOST_OPENINGS = 10;

    private static final int HASHED_PIECE_BYTES = 1 << 20;

    /** What tells one content of one inode from another. No program can set the time of the last change of status. */
    private record Version(Object device, Object inode, long size, Object modified, Object statusChanged) {
        /** Refuses a pipe before it is opened, which could wait for ever. */
        static Version of(Path file) throws IOException {
            Map<String, Object> status =
                    Files.readAttributes(file, "unix:dev,ino,size,lastModifiedTime,ctime,isRegularFile");
            if (!Boolean.TRUE.equals(status.get("isRegularFile"))) {
                throw new IOException("it is a folder, a device or a pipe, and only a regular file can be read");
            }
            return new Version(
                    Objects.requireNonNull(status.get("dev")),
                    Objects.requireNonNull(status.get("ino")),
                    (Long) Objects.requireNonNull(status.get("size")),
                    Objects.requireNonNull(status.get("lastModifiedTime")),
                    Objects.requireNonNull(status.get("ctime")));
        }

        String withoutDevice() {
            return inode + " " + size + " " + modified + " " + statusChanged;
        }
    }

    private final FileCollective call;
    private final TeamState team;
    private final Path file;
    private Version version = new Version(0, 0, 0, 0, 0);

    private SharedFile(FileCollective call, TeamState team, Path file) {
        this.call = call;
        this.team = team;
        this.file = file;
    }

    /** Takes steps of a call on which all have agreed. The call holds the channel, and closes it. */
    static SharedFile open(FileCollective call, TeamState team, Path file) {
        SharedFile shared = new SharedFile(call, team, file);
        Collection<BitSet> groups = groupsOf(
                call.step(shared::openHere, "it", "copy it to every host, or put it in a folder that all share"));
        if (groups.size() > 1) {
            groups = groupsOf(call.step(shared::identityOnServer));
        }
        if (groups.size() > 1) {
            shared.compareContents(groups);
        }
        return shared;
    }

    FileChannel channel() {
        return Objects.requireNonNull(call.channel);
    }

    long size() {
        return version.size;
    }

    /** Fills a buffer from a place in a file. */
    static void read(FileChannel channel, ByteBuffer buffer, long start) throws IOException {
        for (long next = start; buffer.hasRemaining(); ) {
            int count = channel.read(buffer, next);
            if (count < 0) {
                throw new IOException("it was cut short while it was being read");
            }
            next += count;
        }
    }

    /** Throws if the open file has been written to, as {@code numpy.save} does. A new file under its name does no harm. */
    void checkUnwritten() throws IOException {
        try {
            Version now = Version.of(file);
            if (now.inode.equals(version.inode) && !now.modified.equals(version.modified)) {
                throw new IOException("it was written to while it was being read: load it again");
            }
        } catch (NoSuchFileException deleted) {
            // The open file lives on.
        }
    }

    /** Java cannot ask for the status of an open file, so it asks for the name's before and after the opening. */
    private String openHere() throws IOException {
        refreshFolder();
        for (int opening = 0; opening < MOST_OPENINGS; opening++) {
            version = Version.of(file);
            call.channel = FileChannel.open(file);
            if (Version.of(file).equals(version)) {
                return identityInKernel();
            }
            channel().close();
        }
        throw new IOException("it keeps changing: read it once its writer has finished");
    }

    /**
     * For up to a minute an NFS client believes what it last heard of a name, also that there is no such file, unless
     * the folder is opened ({@code nfs_lookup_verify_inode}). Another member may have saved the file a moment ago.
     */
    private void refreshFolder() {
        try {
            FileChannel.open(Draft.followLinks(file).resolveSibling(".")).close();
        } catch (IOException unreadable) {
            // The file itself may be readable all the same. If not, opening it tells why.
        }
    }

    private String identityInKernel() {
        return Kernel.BOOT + " " + version.device + " " + version.withoutDevice();
    }

    private String identityOnServer() {
        try {
            FileStore store = Files.getFileStore(file);
            if (NETWORK_TYPES.contains(store.type())) {
                return store.name() + " " + version.withoutDevice();
            }
        } catch (IOException noMountFound) {
            // As in a chroot. The contents are compared instead.
        }
        return identityInKernel();
    }

    /** Takes the groups of members that are known to have one file. The members of a group share its hashing. */
    private void compareContents(Collection<BitSet> groups) {
        BitSet mine =
                groups.stream().filter(group -> group.get(team.me)).findFirst().orElseThrow();
        String[] hashes = call.step(() -> hashPieces(mine.get(0, team.me).cardinality(), mine.cardinality()));
        String[] contents = new String[team.size];
        for (BitSet group : groups) {
            BigInteger sum = group.stream()
                    .mapToObj(member -> new BigInteger(hashes[member]))
                    .reduce(BigInteger.ZERO, BigInteger::add);
            group.stream().forEach(member -> contents[member] = sum.toString());
        }
        Collection<BitSet> equal = groupsOf(contents);
        if (equal.size() > 1) {
            StringJoiner holders = new StringJoiner("; another for ", "one for ", "");
            equal.forEach(group -> holders.add(call.name(group)));
            throw call.refusal("different files have this name (" + holders + "): give every host the same copy, or"
                    + " use a folder that all share. If another job has just replaced the file, try again");
        }
    }

    /** Each piece is hashed with its place, so the sum over all pieces does not depend on who hashed which. */
    private String hashPieces(int reader, int readers) throws IOException {
        MessageDigest digest = sha256();
        ByteBuffer piece = ByteBuffer.allocate((int) Math.min(HASHED_PIECE_BYTES, size()));
        long pieces = Math.ceilDiv(size(), HASHED_PIECE_BYTES);
        BigInteger sum = BigInteger.ZERO;
        for (long number = pieces * reader / readers; number < pieces * (reader + 1) / readers; number++) {
            long start = number * HASHED_PIECE_BYTES;
            read(channel(), piece.clear().limit((int) Math.min(HASHED_PIECE_BYTES, size() - start)), start);
            digest.update(ByteBuffer.allocate(Long.BYTES).putLong(start).flip());
            digest.update(piece.flip());
            sum = sum.add(new BigInteger(1, digest.digest()));
        }
        return sum.toString();
    }

    private static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException impossible) {
            throw new AssertionError("every JDK has SHA-256", impossible);
        }
    }

    /** The members, grouped by their texts. */
    private static Collection<BitSet> groupsOf(String[] texts) {
        Map<String, BitSet> groups = new LinkedHashMap<>();
        for (int member = 0; member < texts.length; member++) {
            groups.computeIfAbsent(texts[member], _ -> new BitSet()).set(member);
        }
        return groups.values();
    }

    /** Device and inode numbers mean something only within one boot of one kernel. */
    private static final class Kernel {
        static final String BOOT = boot();

        private static String boot() {
            try {
                return Files.readString(Path.of("/proc/sys/kernel/random/boot_id"))
                        .strip();
            } catch (IOException hidden) {
                return UUID.randomUUID().toString(); // Unlike any other member's, so the contents are compared.
            }
        }
    }
}

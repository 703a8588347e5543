<#-- Team's calls on files. -->

    /**
     * Writes the members' bytes to one file, end to end in team order. They go to a hidden file in the same folder,
     * which replaces the old file in one step once it is on disk. So after a crash or a full disk the old file is
     * whole. Its owner, group, mode and ACL are kept as far as the caller may set them, and nobody gains a right. A
     * symbolic link is followed.
     *
     * @param file the same on all members, in a folder that they share
     * @param mine this member's bytes, of any length
     * @throws IOException on every member, with the file and the cause, if one member fails
     */
    public void write(Path file, byte[] mine) throws IOException {
        FileWrite.write(state, staging, file, mine);
    }

    /**
     * Saves the members' parts, end to end in team order, as one flat array in NumPy's {@code .npy} format. The file
     * is replaced as by {@link #write}.
     *
     * @param file the same on all members, in a folder that they share
     * @param part this member's elements. All parts have one type; pass slices to give them different lengths
     * @throws IOException on every member, with the file and the cause, if one member fails
     */
    public void save(Path file, SymmetricArray<?> part) throws IOException {
        FileWrite.save(state, staging, file, Part.of(regionOf(part)));
    }

    /**
     * Fills the members' parts, in team order, from a {@code .npy} file of numbers that NumPy or a team of any size has
     * saved. The file may have any shape, byte order and axis order; its elements arrive in C order.
     *
     * <p>Integers and {@code bool} load into the integer type of their width, with the same bits, or into any wider
     * type that holds every value. Floating numbers load into a floating type that is at least as wide, and complex
     * ones likewise, as pairs.
     *
     * @param file the same on all members: one file, or equal copies of it
     * @param part this member's elements. The parts have one type, and their lengths add up to the file's
     * @throws java.nio.file.NoSuchFileException on every member, if no member has the file
     * @throws IOException on every member, with the file and the cause. A file that is damaged, does not fit or differs
     *     between hosts changes no memory; only a failure while it is being read can leave the parts half filled
     */
    public void load(Path file, SymmetricArray<?> part) throws IOException {
        FileLoad.load(state, file, Part.of(regionOf(part)));
    }

    /**
     * Reads the shape of a {@code .npy} file; a collective.
     *
     * @param file the same on all members: one file, or equal copies of it
     * @return the extent of each axis, as the file would {@link #load}: a complex file has one more axis, of extent 2
     * @throws IOException on every member, if no parts could load the file
     */
    public long[] shapeOf(Path file) throws IOException {
        return FileShape.of(state, file);
    }

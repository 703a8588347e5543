
    /**
     * Combines the members' records, as {@link #reduce(Class, BinaryOperator, Object)} does for the value's own class.
     *
     * @param op combines two values
     * @param value this member's, of one class on all members
     * @return an equal result on every member
     * @throws NullPointerException on every member, if a value is null
     */
    @SuppressWarnings({"unchecked", "NullAway"}) // A null type is refused on all members together.
    public <R extends Record> R reduce(BinaryOperator<R> op, R value) {
        return reduce(value == null ? null : (Class<R>) value.getClass(), op, value);
    }

    /**
     * Combines the members' values from the left, in team order: {@code op(op(v0, v1), v2)} and so on. The operator
     * need be neither commutative nor associative. It may run on any members, gets copies that it may change, and calls
     * none of this team's collectives. C has {@code MPI_Op_create}.
     *
     * @param type a record, a sealed interface of records, {@code String} or a box: see {@link #route}
     * @param op combines two values
     * @param value this member's
     * @return an equal result on every member
     * @throws IllegalArgumentException on every member, if the type or a value cannot travel
     * @throws ShmemException if the operator or a record's constructor threw on another member, which gets that
     *     exception itself. The team stays usable
     */
    @SuppressWarnings({"unchecked", "NullAway"}) // The result is null only if the program's values are.
    public <R> R reduce(Class<R> type, BinaryOperator<R> op, R value) {
        return (R) RecordReduction.run(state, staging, type, op, value);
    }

    /**
     * Gives every member a copy of the root's value.
     *
     * @param type a record, a sealed interface of records, {@code String} or a box: see {@link #route}
     * @param value read only on the root, so the others may pass null
     * @param root a member's number
     * @return the copy, on the root too
     * @throws IllegalArgumentException on every member, if the type or the value cannot travel
     * @throws ShmemException if a record's constructor threw on another member. The team stays usable
     */
    @SuppressWarnings({"unchecked", "NullAway", "exports"}) // The result is null only if the root's value is.
    public <R> R broadcast(Class<R> type, @Nullable R value, int root) {
        return (R) RecordBroadcast.run(state, staging, type, value, root);
    }

    /**
     * Gives every member a copy of all members' values.
     *
     * @param type a record, a sealed interface of records, {@code String} or a box: see {@link #route}
     * @param mine this member's values, of any number
     * @return a new, modifiable list, in team order and then in the order of each collection
     * @throws IllegalArgumentException on every member, if the type or a value cannot travel
     * @throws ShmemException if a record's constructor threw on another member. The team stays usable
     */
    @SuppressWarnings("unchecked")
    public <R> List<R> collect(Class<R> type, Collection<? extends R> mine) {
        return (List<R>) RecordCollect.run(state, staging, type, mine);
    }

    /**
     * Sends each value to the member that a function names. C has {@code MPI_Alltoallv} of a derived type.
     *
     * {@snippet :
     * record Sale(String shop, long cents) {}
     * List<Sale> ofMyShops = team.route(Sale.class, sales, sale -> team.owner(sale.shop()));
     * }
     *
     * <p>A record travels as a value, copied at the call. Its components may be primitives and their boxes, {@code
     * String}, enums, records, sealed interfaces of records, and arrays and {@code List}s of these, to a depth of 1,000
     * records. Any may be null. The receiver calls the canonical constructor, and gets modifiable lists. A record need
     * not be public, but a named module must open its package. Types match by their simple names and their components'
     * names and types, and enum constants by name, so each program of a job may have its own copy.
     *
     * @param type a record, a sealed interface of records, {@code String} or a box; the same on all members
     * @param mine this member's values, of any number. Those for one member take at most 2 GiB
     * @param member gives a value's target, from 0 to {@code nPes() - 1}; see {@link #owner(long)}
     * @return a new, modifiable list of the values for this member, in the senders' order and then their own
     * @throws IllegalArgumentException on every member, if the type or a value cannot travel; on this one, if its
     *     function gives a number that is no member
     * @throws ShmemException if the function or a record's constructor failed on another member, which gets that
     *     exception itself. The team stays usable
     */
    @SuppressWarnings("unchecked")
    public <R> List<R> route(Class<R> type, Collection<? extends R> mine, ToIntFunction<? super R> member) {
        return (List<R>) Route.run(state, staging, type, mine, member);
    }

    /**
     * Gives a key its owner. Keys are spread evenly, and the owner depends only on the key and the team's size. This is
     * no collective.
     *
     * @param key any number
     * @return a member's number
     */
    public int owner(long key) {
        state.checkLive("owner");
        return Hash.owner(key, state.size);
    }

    /**
     * Gives a key its owner, as {@link #owner(long)} does.
     *
     * @param key any string
     * @return a member's number
     */
    public int owner(String key) {
        state.checkLive("owner");
        return Hash.owner(Objects.requireNonNull(key, "owner: the key is null"), state.size);
    }

    /**
     * Gives a key its owner, as {@link #owner(long)} does, by its content: the elements of its arrays too. {@code
     * hashCode} would not do, since it differs between JVMs once an enum or an array is in the key.
     *
     * @param key a record that can travel: see {@link #route}
     * @return a member's number
     * @throws IllegalArgumentException if the record cannot travel
     */
    public int owner(Record key) {
        state.checkLive("owner");
        return RecordType.owner(Objects.requireNonNull(key, "owner: the key is null"), state.size);
    }

    /**
     * Shares out the lines of a UTF-8 file. Each member gets a run of about equal bytes, and the runs follow team
     * order. Lines end as in {@link java.nio.file.Files#lines(Path)}, and a byte-order mark is dropped.
     *
     * <p>Only the opening is a collective. The stream then reads lazily, and holds one line at a time. It throws {@link
     * java.io.UncheckedIOException}, which names the file, at bytes that are not UTF-8 and at a line of over 1 GiB.
     *
     * @param file the same on all members: one regular file, or equal copies of it
     * @param skip how many lines at the start go to nobody, such as 1 for a header; the same on all members
     * @return this member's lines. Close the stream
     * @throws IOException on every member, if the file is missing, is a pipe, or differs between members
     */
    public Stream<String> lines(Path file, int skip) throws IOException {
        return Lines.open(state, file, skip);
    }

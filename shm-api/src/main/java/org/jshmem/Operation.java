package org.jshmem;

/**
 * The kinds of call that a {@link ShmemListener} hears of. An atomic's {@code Nbi} form counts as that atomic. Later
 * releases may add constants.
 */
public enum Operation {
    /** {@code put}. C: {@code shmem_p}, {@code shmem_put}. */
    PUT,
    /** {@code get}. C: {@code shmem_g}, {@code shmem_get}. */
    GET,
    /** {@code putNbi}. C: {@code shmem_put_nbi}. */
    PUT_NBI,
    /** {@code getNbi}. C: {@code shmem_get_nbi}. */
    GET_NBI,
    /** {@code putStrided}. C: {@code shmem_iput}. */
    PUT_STRIDED,
    /** {@code getStrided}. C: {@code shmem_iget}. */
    GET_STRIDED,
    /** {@code putBlocks}. C: {@code shmem_ibput}. */
    PUT_BLOCKS,
    /** {@code getBlocks}. C: {@code shmem_ibget}. */
    GET_BLOCKS,
    /** {@code putSignal}, {@code putSignalNbi}. C: {@code shmem_put_signal}. */
    PUT_SIGNAL,
    /** {@code store}. */
    STORE,
    /** {@code gather}. */
    GATHER,
    /** {@code scatter}. */
    SCATTER,
    /** {@code atomicFetch}. C: {@code shmem_atomic_fetch}. */
    ATOMIC_FETCH,
    /** {@code atomicSet}. C: {@code shmem_atomic_set}. */
    ATOMIC_SET,
    /** {@code atomicSwap}. C: {@code shmem_atomic_swap}. */
    ATOMIC_SWAP,
    /** {@code atomicCompareSwap}. C: {@code shmem_atomic_compare_swap}. */
    ATOMIC_COMPARE_SWAP,
    /** {@code atomicFetchInc}. C: {@code shmem_atomic_fetch_inc}. */
    ATOMIC_FETCH_INC,
    /** {@code atomicInc}. C: {@code shmem_atomic_inc}. */
    ATOMIC_INC,
    /** {@code atomicFetchAdd}. C: {@code shmem_atomic_fetch_add}. */
    ATOMIC_FETCH_ADD,
    /** {@code atomicAdd}. C: {@code shmem_atomic_add}. */
    ATOMIC_ADD,
    /** {@code atomicFetchAnd}. C: {@code shmem_atomic_fetch_and}. */
    ATOMIC_FETCH_AND,
    /** {@code atomicAnd}. C: {@code shmem_atomic_and}. */
    ATOMIC_AND,
    /** {@code atomicFetchOr}. C: {@code shmem_atomic_fetch_or}. */
    ATOMIC_FETCH_OR,
    /** {@code atomicOr}. C: {@code shmem_atomic_or}. */
    ATOMIC_OR,
    /** {@code atomicFetchXor}. C: {@code shmem_atomic_fetch_xor}. */
    ATOMIC_FETCH_XOR,
    /** {@code atomicXor}. C: {@code shmem_atomic_xor}. */
    ATOMIC_XOR,
    /** {@code atomicFetchMin}. */
    ATOMIC_FETCH_MIN,
    /** {@code atomicMin}. */
    ATOMIC_MIN,
    /** {@code atomicFetchMax}. */
    ATOMIC_FETCH_MAX,
    /** {@code atomicMax}. */
    ATOMIC_MAX,
    /** {@code atomicUpdate}. */
    ATOMIC_UPDATE,
    /** {@code fence}. C: {@code shmem_fence}. */
    FENCE,
    /** {@code quiet}. C: {@code shmem_quiet}. */
    QUIET,
    /** {@code test}, {@code testAll}, {@code testAny}, {@code testSome}. C: {@code shmem_test}. */
    TEST,
    /** {@code tryLock}. C: {@code shmem_test_lock}. */
    TRY_LOCK,
    /** {@code unlock}. C: {@code shmem_clear_lock}. */
    UNLOCK,
    /** {@code lock}. C: {@code shmem_set_lock}. */
    LOCK,
    /** {@code waitUntil}, {@code waitAll}, {@code waitAny}, {@code waitSome}. C: {@code shmem_wait_until}. */
    WAIT,
    /** {@code StoreCounter.await}. */
    AWAIT,
    /** {@code allStoreSync}. */
    ALL_STORE_SYNC,
    /** {@code barrierAll}, {@code Team.barrier}. C: {@code shmem_barrier_all}. */
    BARRIER,
    /** {@code syncAll}, {@code Team.sync}. C: {@code shmem_sync}. */
    SYNC,
    /** {@code broadcast}. C: {@code shmem_broadcast}. */
    BROADCAST,
    /** {@code collect}. C: {@code shmem_collect}. */
    COLLECT,
    /** {@code fcollect}. C: {@code shmem_fcollect}. */
    FCOLLECT,
    /** {@code alltoall}. C: {@code shmem_alltoall}. */
    ALLTOALL,
    /** {@code alltoallStrided}. C: {@code shmem_alltoalls}. */
    ALLTOALL_STRIDED,
    /** {@code reduce}. C: {@code shmem_sum_reduce}. */
    REDUCE,
    /** {@code inclusiveScan}. C: {@code shmem_sum_inscan}. */
    INCLUSIVE_SCAN,
    /** {@code exclusiveScan}. C: {@code shmem_sum_exscan}. */
    EXCLUSIVE_SCAN,
    /** {@code allocLongs}, {@code allocLock} and the like. C: {@code shmem_malloc}. */
    ALLOC,
    /** {@code resize}. C: {@code shmem_realloc}. */
    RESIZE,
    /** {@code free}. C: {@code shmem_free}. */
    FREE,
    /** {@code split}, {@code splitStrided}, {@code split2d}. C: {@code shmem_team_split_strided}. */
    SPLIT,
    /** {@code destroy}. C: {@code shmem_team_destroy}. */
    DESTROY,
    /** {@code alltoallv}, with the bytes of all the caller's parts. */
    ALLTOALLV,
    /** One part that an {@code alltoallv} or a {@code route} has sent, with its target. It follows the call itself. */
    ALLTOALLV_PART,
    /** {@code locate}. */
    LOCATE,
    /** {@code write}, with the caller's bytes. */
    WRITE,
    /** {@code save}, with the bytes of the caller's part. */
    SAVE,
    /** {@code load}, with the bytes of the caller's part; {@code shapeOf}, with none. */
    LOAD,
    /** A mailbox's {@code send}, with the message's target and bytes. Any wait for room follows as a {@link #FLUSH}. */
    SEND,
    /** A mailbox's {@code flush}; also the wait of a {@code send} that has found no room, with its target. */
    FLUSH,
    /** A mailbox's {@code poll}. */
    POLL,
    /** A mailbox's {@code receive}. */
    RECEIVE,
    /** A mailbox's {@code finish}, and the first part of its {@code free}. */
    FINISH,
    /** A mailbox's handler at work on a batch of messages. It lies within another call, and has the handler's within it. */
    HANDLE,
    /** {@code route}, with the bytes that the caller sends. Each target's part follows as an {@link #ALLTOALLV_PART}. */
    ROUTE,
    /** {@code lines}: the opening of the file, not the reading. */
    LINES,
    /** {@code forEach}. The calls of its body lie within it. */
    FOR_EACH,
    /** A domain's {@code exchange}, with the bytes that the caller sends to other PEs. */
    EXCHANGE,
    /** {@code redistribute}, with the bytes of the caller's points. */
    REDISTRIBUTE,
    /** What an {@link #EXCHANGE} or a {@link #REDISTRIBUTE} has sent to one target. Each follows the call itself. */
    DOMAIN_PART
}

# shellcheck shell=bash disable=SC2154
# Part of `run`: Open MPI on the two hosts of `scripts/test-hosts 2`, each with half of the PEs.

[[ $peer != floor ]] || die "there is no floor across hosts" 2
((pes % 2 == 0)) || die "--hosts needs an even number of PEs, not $pes" 2
[[ -n ${REMOTE_SHELL:-} ]] || die "--hosts needs the test hosts: start it through scripts/test-hosts 2" 2

# Sets `job` to the command for host1 that runs the program with Open MPI's best settings for $1.
open_mpi_job_across_hosts() {
    local settings=(SHMEM_SYMMETRIC_SIZE=256M 'UCX_TLS=tcp,self,sysv' UCX_NET_DEVICES=eth0 UCX_ATOMIC_MODE=cpu
        UCX_TCP_TX_SEG_SIZE=256k UCX_TCP_RX_SEG_SIZE=256k UCX_TCP_PUT_ENABLE=n
        OMPI_MCA_opal_common_ucx_tls=any OMPI_MCA_opal_common_ucx_devices=any OMPI_MCA_pml=ucx
        'OMPI_MCA_btl=self,sm,tcp' OMPI_MCA_btl_tcp_if_include=eth0 'OMPI_MCA_mtl=^ofi') setting name
    ((pes <= cpus)) || settings+=(OMPI_MCA_mpi_yield_when_idle=1)
    [[ $1 != *_1m ]] || settings+=('OMPI_MCA_coll=^han')

    # Without an IPC namespace of its own, host2 would share memory with host1, and UCX would not use the link.
    job=("$prefix/bin/oshrun" --allow-run-as-root --prefix "$prefix" --prtemca plm_ssh_agent "unshare --ipc $REMOTE_SHELL"
        --prtemca prte_if_include eth0 --host "host1:$((pes / 2)),host2:$((pes / 2))" --map-by slot --bind-to none -n "$pes")
    for setting in "${settings[@]}"; do
        [[ -v ${setting%%=*} ]] || job+=(-x "$setting")
    done
    # The remote shell passes no variables on.
    for name in "${!SHMEM_@}" "${!UCX_@}" "${!OMPI_MCA_@}"; do
        job+=(-x "$name=${!name}")
    done
    job+=("$program")
}

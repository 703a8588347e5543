# shellcheck shell=sh
# What the scripts of a clone share. They set jshmem_root to the clone's folder, then source this file.

# shellcheck source=shm-launcher/src/main/bin/jdk.sh
. "${jshmem_root:?}/shm-launcher/src/main/bin/jdk.sh"

# Runs a command while holding a lock on the folder $1, so that two first runs do not collide.
jshmem_locked() (
    exec 9<"$1"
    shift
    if command -v flock >/dev/null && ! flock -n 9; then
        echo "${0##*/}: waiting for another run to finish setting up" >&2
        flock 9
    fi
    "$@" 9<&-
)

jshmem_install_jdk() {
    jshmem_find_jdk javac && return
    echo "${0##*/}: installing conda-forge's openjdk $JSHMEM_JAVA_VERSION into $jshmem_cache/jdk" >&2
    rm -rf "$jshmem_cache/jdk"
    "$1" create --yes --quiet --prefix "$jshmem_cache/jdk" --override-channels --channel conda-forge \
        "openjdk=$JSHMEM_JAVA_VERSION" </dev/null >&2
}

# Sets jshmem_jdk to one that can build JShmem. Installs it if need be, and exits if that cannot be done.
jshmem_need_jdk() {
    jshmem_find_jdk javac && return
    if jshmem_conda=$(command -v micromamba || command -v conda) && mkdir -p "$jshmem_cache" 2>/dev/null; then
        jshmem_locked "$jshmem_cache" jshmem_install_jdk "$jshmem_conda"
    fi
    jshmem_find_jdk javac || jshmem_no_jdk
}

# Runs Maven on the clone, with that JDK.
jshmem_maven() {
    if ! command -v mvn >/dev/null; then
        echo "${0##*/}: building JShmem needs Maven: install it, so that mvn is on the PATH" >&2
        return 1
    fi
    (cd "$jshmem_root" && JAVA_HOME=$jshmem_jdk exec mvn --batch-mode --no-transfer-progress "$@" </dev/null)
}

# shellcheck shell=sh
# What the scripts of a clone share. They set jshmem_root to the clone's folder, then source this file.

# shellcheck source=shm-launcher/src/main/bin/jdk.sh
. "${jshmem_root:?}/shm-launcher/src/main/bin/jdk.sh"

# Prints the path of the archive that `mvn package` makes.
jshmem_archive() {
    echo "$jshmem_root/target/jshmem-$(sed -n 's|^  <version>\(.*\)</version>|\1|p' "$jshmem_root/pom.xml").tar.gz"
}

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

# Folders count too, since their time moves when a file is removed.
jshmem_is_built() {
    [ -e "$jshmem_stamp" ] && [ -x "$jshmem_target/bin/shmemrun" ] && [ -d "$jshmem_target/lib" ] &&
        [ -z "$(find "$jshmem_root/pom.xml" "$jshmem_root"/shm-*/pom.xml "$jshmem_root"/shm-*/src/main \
            "$jshmem_root/$jshmem_module/pom.xml" "$jshmem_root/$jshmem_module/src/main" -newer "$jshmem_stamp" -print -quit)" ]
}

jshmem_build() {
    jshmem_is_built && return
    echo "${0##*/}: building JShmem with $jshmem_jdk (on first use, and after a change to its sources)" >&2
    # The stamp has the time of the start, so that a change during the build is seen next time.
    mkdir -p "$jshmem_target" && rm -f "$jshmem_stamp" && touch "$jshmem_stamp.new" || return
    unset JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS
    export MAVEN_OPTS="-XX:TieredStopAtLevel=1 ${MAVEN_OPTS:-}"
    { jshmem_maven -Dquick -Dmaven.test.skip --projects "$jshmem_module" --also-make package 2>&1 &&
        mv "$jshmem_stamp.new" "$jshmem_stamp"; } | tee "$jshmem_target/build.log" | sed -un 's/^\[INFO\] Building \(JShmem.*\)/  \1/p' >&2
    [ -e "$jshmem_stamp" ] && return
    grep -v '^\[INFO\]' "$jshmem_target/build.log" >&2
    echo "${0##*/}: the build failed; its whole log is $jshmem_target/build.log" >&2
    return 1
}

# Builds the module in the folder $1 unless it is up to date, and sets jshmem_target to its target folder.
jshmem_need_built() {
    jshmem_module=$1
    jshmem_target=$jshmem_root/$1/target
    jshmem_stamp=$jshmem_target/sources.stamp
    if ! jshmem_is_built; then
        jshmem_use_utf8
        jshmem_need_jdk
        jshmem_locked "$jshmem_root" jshmem_build || exit 1
    elif ! jshmem_find_jdk java; then
        jshmem_need_jdk
    fi
}

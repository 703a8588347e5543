# shellcheck shell=sh
# Finds a JDK for JShmem's commands, which source this file.
# Names have a prefix, because setting one that the user has exported would change it for the PEs.

JSHMEM_JAVA_VERSION=25

# Sets jshmem_cache to the folder for what JShmem can make again, or to nothing if there is none.
jshmem_cache=${XDG_CACHE_HOME:-${HOME:+$HOME/.cache}}
jshmem_cache=${jshmem_cache:+$jshmem_cache/jshmem}

# Succeeds, and sets jshmem_jdk, if the folder $1 holds a recent enough Java with the command $2.
jshmem_try_jdk() {
    [ -x "$1/bin/$2" ] && [ -r "$1/release" ] || return 1
    while IFS='=' read -r jshmem_key jshmem_value || [ -n "$jshmem_key" ]; do
        [ "$jshmem_key" = JAVA_VERSION ] || continue
        jshmem_value=${jshmem_value#\"}
        if [ "${jshmem_value%%[!0-9]*}" -ge "$JSHMEM_JAVA_VERSION" ] 2>/dev/null; then
            jshmem_jdk=$1
            return 0
        fi
        jshmem_too_old=${jshmem_too_old:-"$1 is Java ${jshmem_value%\"}"}
        return 1
    done <"$1/release"
    return 1
}

# Sets jshmem_jdk to the first that has the command $1 (default: java): JAVA_HOME, the PATH's, one in the usual folders.
# JSHMEM_JDK_DIRS, a list with colons, takes the place of the folders that hold JDKs.
jshmem_find_jdk() {
    set -- "${1:-java}"
    [ -n "${JAVA_HOME:-}" ] && jshmem_try_jdk "$JAVA_HOME" "$1" && return
    if jshmem_java=$(command -v java); then
        jshmem_java=$(readlink -f "$jshmem_java")
        jshmem_try_jdk "${jshmem_java%/bin/java}" "$1" && return
    fi
    jshmem_dirs=/usr/lib/jvm:/usr/lib64/jvm:/usr/java:/opt/java:/opt:/usr/local
    jshmem_dirs=${JSHMEM_JDK_DIRS-$jshmem_dirs:${HOME:-}/.sdkman/candidates/java:${HOME:-}/.jdks}:
    while [ -n "$jshmem_dirs" ]; do
        jshmem_dir=${jshmem_dirs%%:*}
        jshmem_dirs=${jshmem_dirs#*:}
        [ -n "$jshmem_dir" ] || continue
        for jshmem_java in "$jshmem_dir"/*; do
            jshmem_try_jdk "$jshmem_java" "$1" && return
        done
    done
    [ -n "$jshmem_cache" ] && jshmem_try_jdk "$jshmem_cache/jdk/lib/jvm" "$1"
}

# Says that there is no JDK and how to get one, and exits.
jshmem_no_jdk() {
    echo "${0##*/}: JShmem needs JDK $JSHMEM_JAVA_VERSION or newer, and found none${jshmem_too_old:+ ($jshmem_too_old)}." \
        "Install one, such as your distribution's openjdk-$JSHMEM_JAVA_VERSION-jdk or conda-forge's openjdk," \
        "and set JAVA_HOME to it." >&2
    exit 1
}

# In an ASCII locale a JVM turns every other character of a path or an argument into '?'.
jshmem_use_utf8() {
    [ "${LC_ALL:-}" != C.UTF-8 ] || return 0
    case $(locale charmap 2>/dev/null) in
        ANSI_X3.4-1968 | *ASCII | '') export LC_ALL=C.UTF-8 ;;
    esac
}

# Saves the environment that this shell was given, unless an outer script has saved its own: sh drops or changes some
# variables. CallerEnvironment.java reads the copy, which is in parts because a variable holds at most 128 KiB.
jshmem_save_environment() {
    [ -z "${JSHMEM_ENVIRON_1:-}" ] || return 0
    jshmem_parts=0
    for jshmem_part in $(base64 -w 100000 "/proc/$$/environ" 2>/dev/null); do
        jshmem_parts=$((jshmem_parts + 1))
        export "JSHMEM_ENVIRON_$jshmem_parts=$jshmem_part"
    done
}

#!/bin/sh
# Keeps the conda-forge stack in $STACK_DIR, with no root. docs/installing.md describes the folder.
# Usage: conda.sh libraries | conda.sh programs PROGRAM...
set -eu
umask 022 # so that a class can share one copy

# The versions that the course is tested with. zlib and the -devel ones complete others' .pc files.
libraries='openmpi=5.0 ucx=1.22 ucc=1.8 libfabric=2.6 libhwloc libnuma numactl openblas glib
    jansson libarchive elfutils ncurses cmocka pkg-config zlib liblzma-devel libxml2-devel'
# The newer libfabric comes without headers and tools, and its interface has only grown.
fabric_headers=libfabric=1.22
offered='mpicc mpirun mpiexec ompi_info ucx_info ucx_perftest ucc_info fi_info fi_pingpong
    lstopo lstopo-no-graphics hwloc-calc hwloc-bind numactl numastat xmllint'

stack=${STACK_DIR:?}
main=$stack/main

give_up() {
    printf '%s\n' "$@" >&2
    exit 3
}

# shellcheck disable=SC2016 # a command for the reader to type
find_installer() {
    for installer in "${MAMBA_EXE:-}" micromamba mamba "${CONDA_EXE:-}" conda; do
        ! command -v "$installer" >/dev/null 2>&1 || return 0
    done
    give_up 'STACK=conda needs one of micromamba, mamba and conda, and none is on the PATH.' \
        'On a cluster, try "module avail conda". Or get micromamba, one file that needs no root:' '' \
        '    "${SHELL}" <(curl -L micro.mamba.pm/install.sh)' '' \
        'Then open a new shell and run make again.'
}

# Only a folder that is empty or already ours is ever written to.
claim_folder() {
    case $stack in
    *[!A-Za-z0-9_./+@-]*)
        give_up "conda's packages cannot live in $stack" \
            'Choose a path of only letters, digits and _ . / + @ - with STACK_DIR=FOLDER.'
        ;;
    esac
    [ -e "$stack/.ranklab-stack" ] || [ -z "$(ls -A "$stack" 2>/dev/null)" ] ||
        give_up "$stack has other files in it. Give STACK_DIR a new or an empty folder."
    { mkdir -p "$stack" && touch "$stack/.ranklab-stack"; } 2>/dev/null ||
        give_up "$stack lacks $1, and you cannot write there." \
            "Ask its owner to run \"make STACK=conda stack\", or choose another STACK_DIR."
    exec 9>"$stack/.ranklab-stack"
    ! command -v flock >/dev/null || flock 9 || true # some network file systems have no locks
}

# Usage: create PREFIX PACKAGE|OPTION...
create() {
    rm -rf "$1"
    "$installer" create --yes --quiet --override-channels --channel conda-forge --prefix "$@" \
        >"$stack/install.log" 2>&1 </dev/null 9>&- ||
        give_up "$(tail -n 20 "$stack/install.log")" '' \
            "$installer could not install the packages. Its whole output is in $stack/install.log."
}

# Its programs look for their library in ../lib, so beside the newer one they use that.
add_fabric_headers() {
    create "$stack/fabric" --no-deps "$fabric_headers"
    cp "$stack"/fabric/bin/fi_info "$stack"/fabric/bin/fi_pingpong "$main/bin/"
    ln -sf libfabric.so.1 "$main/lib/libfabric.so"
    cat >"$main/lib/pkgconfig/libfabric.pc" <<END
libdir=$main/lib
Name: libfabric
Description: the library, with the headers of $fabric_headers
Version: $("$main/bin/fi_info" --version | sed -n 's/^libfabric: //p')
Cflags: -I$stack/fabric/include
Libs: -L\${libdir} -lfabric
END
}

# With bin/ first on the PATH the stack is chosen, and conda's other programs stay out of the way.
offer_programs() {
    mkdir -p "$stack/bin"
    for name in $offered; do
        ln -sf "../main/bin/$name" "$stack/bin/$name"
    done
    cat >"$stack/bin/pkg-config" <<END
#!/bin/sh
PKG_CONFIG_PATH='' PKG_CONFIG_LIBDIR=$main/lib/pkgconfig:$main/share/pkgconfig \\
    exec $main/bin/pkg-config.bin "\$@"
END
    chmod +x "$stack/bin/pkg-config"
    echo "export STACK=conda STACK_DIR=$stack PATH=\"$stack/bin:\$PATH\"" >"$stack/activate"
    # It would call a compiler of conda's own, which is not installed.
    sed -i 's/^compiler=.*/compiler=gcc/' "$main/share/openmpi/mpicc-wrapper-data.txt"
}

# Packages have their prefix written into them, so a folder that has moved is no longer ready.
is_ready() {
    [ "$(sed 1d "$stack/ready" 2>/dev/null)" = "$libraries $fabric_headers" ] &&
        [ "$(cd "$(sed 1q "$stack/ready")" 2>/dev/null && pwd -P)" = "$(cd "$stack" && pwd -P)" ]
}

install_libraries() {
    ! is_ready || return 0
    find_installer
    claim_folder 'the packages that this ranklab needs'
    ! is_ready || return 0
    echo "Installing Open MPI, UCX, UCC and libfabric from conda-forge into $stack (700 MB)."
    rm -rf "$stack/ready" "${stack:?}/bin" "$stack/tools"
    # shellcheck disable=SC2086 # a list of names
    create "$main" $libraries
    add_fabric_headers
    offer_programs
    printf '%s\n%s\n' "$stack" "$libraries $fabric_headers" >"$stack/ready"
}

packages_for() {
    case $1 in
    gcc) echo gxx=14 ;;
    clang) echo 'clangxx>=14,<23' ;;
    archer) echo 'llvm-openmp>=14' ;;
    bats) echo bats-core ;;
    pgrep) echo procps-ng ;;
    bwrap) echo bubblewrap ;;
    cmake | gdb | jq | tmux | shellcheck | zip | unzip) echo "$1" ;;
    *) give_up "The conda stack does not offer $1. Put it on the PATH, and run make again." ;;
    esac
}

# Each has a prefix of its own, so that adding one never changes the libraries under a build.
install_programs() {
    for name; do
        # The two compilers come together, since they must agree on the sanitizers' libraries.
        programs=$name
        case $name in gcc | g++) name=gcc programs='gcc g++' ;; archer) programs= ;; esac
        packages=$(packages_for "$name")
        find_installer
        claim_folder "$name"
        echo "Installing $name from conda-forge into $stack."
        create "$stack/tools/$name" "$packages"
        for program in $programs; do
            printf '#!/bin/sh\nexec %s "$@"\n' "$stack/tools/$name/bin/$program" >"$stack/bin/$program"
            chmod +x "$stack/bin/$program"
        done
    done
}

case ${1:-} in
libraries) install_libraries ;;
programs) shift && install_programs "$@" ;;
*) give_up 'usage: conda.sh libraries | conda.sh programs PROGRAM...' ;;
esac

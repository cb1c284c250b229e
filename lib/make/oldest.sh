#!/bin/sh
# Keeps the oldest libraries and tools that ranklab supports in $STACK_DIR, for `make test-oldest`.
# The folder is laid out as the conda stack's is. It needs Debian 12, and micromamba.
set -eu

libraries='openmpi=4.1.1 glib=2.68 libarchive=3.5 elfutils=0.186 libhwloc=2.4 jq=1.6 make=4.2
    libnuma openblas ncurses cmocka pkg-config zlib liblzma-devel'
# Alone, because it asks for a whole CUDA toolkit that it can do without.
ucx=ucx=1.12
# Debian 11 has these in the versions of Ubuntu 22.04 or Rocky Linux 9.
debian='libfabric1 libfabric-dev libfabric-bin libjansson4 libjansson-dev bats bubblewrap'

stack=${STACK_DIR:?}
main=$stack/main
recipe="$stack $(cksum <"$0")"
[ "$(cat "$stack/ready" 2>/dev/null)" != "$recipe" ] || exit 0

# Usage: create PREFIX PACKAGE|OPTION...
create() {
    micromamba create --yes --quiet --override-channels --channel conda-forge --prefix "$@" </dev/null
}

# With lists of its own, apt learns of that release and the machine does not.
debian_11() {
    apt-get -qq -o Dir::Etc::SourceList=/dev/null -o Dir::Etc::SourceParts="$stack/apt" \
        -o Dir::State::Lists="$stack/apt/lists" -o Dir::State::status=/dev/null \
        -o Dir::Cache="$stack/apt" -o APT::Sandbox::User=root "$@"
}

unpack_debian() {
    mkdir -p "$stack/apt/lists/partial"
    echo "deb ${MIRROR:-http://deb.debian.org/debian} bullseye main" >"$stack/apt/debian.list"
    debian_11 update
    # shellcheck disable=SC2086 # a list of names
    (cd "$stack/apt" && debian_11 download $debian)
    for package in "$stack"/apt/*.deb; do
        dpkg-deb --extract "$package" "$stack/debian"
    done
    rm -r "$stack/apt"
    sed "s|=/usr|=$stack/debian/usr|" -i "$stack"/debian/usr/lib/*/pkgconfig/*.pc
    cp "$stack"/debian/usr/lib/*/pkgconfig/*.pc "$main/lib/pkgconfig/"
}

offer_programs() {
    mkdir "$stack/bin"
    for program in "$main"/bin/mpirun "$main"/bin/mpicc "$main"/bin/ompi_info "$main"/bin/jq \
        "$main"/bin/make "$stack"/ucx/bin/ucx_* "$stack"/debian/usr/bin/bats "$stack"/debian/usr/bin/bwrap; do
        ln -s "$program" "$stack/bin/"
    done
    ln -s "$(command -v gcc-11)" "$stack/bin/gcc"
    ln -s "$(command -v g++-11)" "$stack/bin/g++"
    sed -i 's/^compiler=.*/compiler=gcc/' "$main/share/openmpi/mpicc-wrapper-data.txt"
    for name in fi_info fi_pingpong; do
        # shellcheck disable=SC2016 # for the script that is written
        printf '#!/bin/sh\nLD_LIBRARY_PATH=%s:$LD_LIBRARY_PATH exec %s "$@"\n' \
            "$(echo "$stack"/debian/usr/lib/*-linux-gnu)" "$stack/debian/usr/bin/$name" >"$stack/bin/$name"
    done
    cat >"$stack/bin/pkg-config" <<END
#!/bin/sh
PKG_CONFIG_PATH='' PKG_CONFIG_LIBDIR=$stack/ucx/lib/pkgconfig:$main/lib/pkgconfig \\
    exec $main/bin/pkg-config.bin "\$@"
END
    chmod +x "$stack/bin/pkg-config" "$stack"/bin/fi_*
}

STACK='' sh "${0%/*}/setup.sh" oldest
echo "Installing the oldest libraries into $stack."
rm -rf "$stack"
# shellcheck disable=SC2086 # a list of names
create "$main" $libraries
create "$stack/ucx" --no-deps "$ucx"
unpack_debian
offer_programs
echo "$recipe" >"$stack/ready"

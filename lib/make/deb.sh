#!/bin/sh
# Makes build/ranklab_VERSION_ARCH.deb for this release of Debian or Ubuntu. Started by `make deb`.
set -eu
umask 022
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
tree=$work/debian/ranklab
sh lib/make/install.sh install /usr "$tree" >/dev/null
rm "$tree/usr/lib/ranklab/installed.txt" # dpkg keeps its own, and `make uninstall` must keep off
gzip -9n "$tree/usr/share/man/man1/ranklab.1"
mkdir -p "$tree/DEBIAN" "$tree/usr/share/doc/ranklab"
cp LICENSE "$tree/usr/share/doc/ranklab/copyright"

# ranklab compiles stages as it runs, so it needs the headers of each library that it was built with.
depends='gcc, libc6-dev, make, openmpi-bin, libopenmpi-dev'
for part in ucp:libucx-dev ofi:libfabric-dev 'topo:libhwloc-dev, libnuma-dev' matmul:libopenblas-dev; do
    [ ! -e "$BUILD/lib/libranklab-${part%:*}.so" ] || depends="$depends, ${part#*:}"
done
printf 'Source: ranklab\n\nPackage: ranklab\nArchitecture: any\n' >"$work/debian/control"
own=$tree/usr/lib/ranklab
linked=$(cd "$work" && dpkg-shlibdeps -O --warnings=0 -l"$own/lib" "$own"/bin/* "$own"/lib/*.so "$own"/libexec/*)

architecture=$(dpkg --print-architecture)
cat >"$tree/DEBIAN/control" <<END
Package: ranklab
Version: $VERSION
Architecture: $architecture
Maintainer: ${DEBFULLNAME:-The ranklab authors} <${DEBEMAIL:-ranklab@localhost}>
Installed-Size: $(du -sk "$tree/usr" | cut -f 1)
Depends: $depends, ${linked#*=}
Recommends: bats, bubblewrap, clang, cmake, g++, gdb, git, jq, libomp-dev, pkg-config
Section: education
Priority: optional
Description: hands-on labs in MPI, UCX, libfabric and CUDA
 ranklab runs a student's code on real ranks, grades how they communicate as
 well as what they compute, and explains a hang at the source line.
END
(cd "$tree" && find usr -type f -exec md5sum {} +) >"$tree/DEBIAN/md5sums"
package=$BUILD/ranklab_${VERSION}_$architecture.deb
dpkg-deb --root-owner-group -Zgzip --build "$tree" "$package" >/dev/null
echo "Made $package. To install it: sudo apt-get install ./$package"

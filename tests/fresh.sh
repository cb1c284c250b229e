#!/usr/bin/env bash
# Proves that git and make are enough: clones the last commit into a minimal Debian root and runs
# `make lab-1` there. SUITE and MIRROR choose another release; GOALS adds targets, such as test.
# With STACK=conda the root also has micromamba, and the work is done by a user who is not root.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
chmod 755 "$work"
git bundle create --quiet "$work/ranklab.bundle" HEAD

cat >"$work/inside.sh" <<END
set -eu
if command -v gcc; then exit 1; fi
git -c advice.detachedHead=false clone --quiet /ranklab.bundle "\$HOME/my course"
cd "\$HOME/my course"
make lab-1 >../lab-1.log 2>&1 || { cat ../lab-1.log; exit 1; }
sed -n '/^Building ranklab/,\$p' ../lab-1.log
grep -q 'hello from rank 3' ../lab-1.log
grep -q 'from 3 .*32 B' ../lab-1.log
grep -q 'Next: 1.2' ../lab-1.log
if command -v clang; then exit 1; fi
make lab-2 SOLUTION=1
make ${GOALS:-}
END

# The root reaches conda-forge as this machine does, with its names and its certificates.
hooks=() user=(HOME=/root)
if [[ ${STACK:-} == conda ]]; then
    # shellcheck disable=SC2016 # mmdebstrap gives its hooks the root as $1
    hooks=(--customize-hook="upload '$(command -v micromamba)' /usr/bin/micromamba"
        --customize-hook="upload '${SSL_CERT_FILE:-/etc/ssl/certs/ca-certificates.crt}' /ca.crt"
        --customize-hook='upload /etc/hosts /etc/hosts'
        --customize-hook='chroot "$1" sh -c "chmod 755 /usr/bin/micromamba; useradd -m student"')
    user=(runuser -u student -- env HOME=/home/student STACK_DIR=/home/student/stack
        MAMBA_SSL_VERIFY=/ca.crt)
fi

# The root reaches the packages through whatever proxy this machine's apt uses.
apt-config dump Acquire | grep -i 'proxy' >"$work/apt.conf" || true
# shellcheck disable=SC2016 # mmdebstrap gives its hooks the root as $1
env -u MAKEFLAGS -u MAKELEVEL mmdebstrap --quiet --variant=apt --include=git,make --format=null \
    --aptopt="$work/apt.conf" "${hooks[@]}" \
    --customize-hook="upload '$work/ranklab.bundle' /ranklab.bundle" \
    --customize-hook="upload '$work/inside.sh' /inside.sh" \
    --customize-hook='chroot "$1" env -u APT_CONFIG -u TMPDIR '"${user[*]}"' sh /inside.sh' \
    "${SUITE:-bookworm}" /dev/null ${MIRROR:+"$MIRROR"}
echo "A fresh ${SUITE:-bookworm} root ran make lab-1 with only git and make${STACK:+ and micromamba}."

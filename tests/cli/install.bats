#!/usr/bin/env bats
# make install, uninstall and deb; the man page and the completion.
# shellcheck disable=SC2154 # helpers.bash sets them

load helpers

in_checkout() {
    make --no-print-directory -C "$checkout" "$@"
}

commands() {
    ranklab --help | awk '/^  [a-z]/ { print $1 }'
}

# Prints what bash would offer for the last of the words.
offered() {
    COMP_WORDS=(ranklab "$@") COMP_CWORD=$#
    _ranklab ranklab "${COMP_WORDS[COMP_CWORD]}" "${COMP_WORDS[COMP_CWORD - 1]}"
    echo "${COMPREPLY[*]}"
}

@test "an ordinary user works with a read-only installation, and the checkout is gone" {
    ((EUID == 0)) && unshare --mount true || skip "hiding the checkout needs root"
    [[ $stack_dir != "$checkout"/* ]] || skip "the stack lies in the checkout"
    exits 0 in_checkout install PREFIX="$sandbox/opt" SOLUTIONS=1
    cp "$checkout/tests/installed.sh" "$sandbox"
    chmod 755 "$sandbox" && install -d -o nobody "$sandbox/home"
    cd "$sandbox"
    # shellcheck disable=SC2016 # for the inner shell
    exits 0 unshare --mount sh -ec 'mount -t tmpfs none "$1"; mount --bind -o ro opt opt; shift; "$@"' - \
        "$checkout" setpriv --reuid nobody --regid nogroup --clear-groups \
        env -i HOME="$sandbox/home" PATH="$sandbox/opt/bin:$PATH" MORE_STAGES=12.3 \
        PKG_CONFIG_PATH="$sandbox/opt/lib/pkgconfig" \
        PC_FILE="${STACK:+$sandbox/opt/lib/pkgconfig/ranklab.pc}" sh installed.sh
    says 'The installed ranklab works.'
    [[ $output != *'The sandbox was not tried'* ]] || skip "all else passed, but no sandbox starts here"
}

@test "DESTDIR is only a place to put things, and uninstall removes just what was installed" {
    local stage="$sandbox/staging area" where
    where=(DESTDIR="$stage" PREFIX=/opt/hpc/)
    mkdir -p "$stage/opt/hpc" "$sandbox/elsewhere"
    ln -s "$sandbox/elsewhere" "$stage/opt/hpc/include"
    exits 0 in_checkout install "${where[@]}" SOLUTIONS=1
    exits 1 grep -rlF "$sandbox" "$stage"
    grep -qx prefix=/opt/hpc "$stage/opt/hpc/lib/pkgconfig/ranklab.pc"
    cd "$stage/opt/hpc"
    for path in "$checkout/$build"/lib*/*; do diff -r "$path" "lib/ranklab/${path#"$checkout/$build/"}"; done
    [[ -e share/ranklab/tests/grade/lab-16.bats && -e share/ranklab/lib/programs/hello.c ]]
    [[ -d share/ranklab/solutions && ! -e share/ranklab/lib/reference/matmul ]]
    exits 0 in_checkout install "${where[@]}"
    [[ ! -e share/ranklab/solutions && ! -e share/ranklab/tests/mistakes ]]
    diff <(grep -v '^# ' "$checkout/tests/grade/lab-16.bats") share/ranklab/tests/grade/lab-16.bats
    unset RANKLAB_WORKSPACE
    for command in "init --instructor $sandbox/course" 'solution 1.4' 'check --solution 1.4'; do
        # shellcheck disable=SC2086 # several words
        exits 2 bin/ranklab $command
        says 'installed without its solutions'
    done
    exits 0 bin/ranklab init --instructor "$sandbox/course" --from "$checkout"
    [[ $(stat -c %a "$sandbox/course") == 700 ]]
    touch share/ranklab/mine
    exits 0 in_checkout uninstall "${where[@]}"
    [[ $(find . ! -type d | sort | xargs) == './include ./share/ranklab/mine' ]]
    exits 2 in_checkout uninstall "${where[@]}"
}

@test "install overwrites nobody's files, and refuses a prefix that could not work" {
    mkdir -p "$sandbox/opt/bin" && echo mine >"$sandbox/opt/bin/ranklab"
    exits 2 in_checkout install PREFIX="$sandbox/opt"
    says 'bin/ranklab is there already'
    [[ $(find "$sandbox/opt" -type f -exec cat {} +) == mine ]]
    exits 2 in_checkout install PREFIX="$sandbox/a b"
    exits 2 in_checkout install PREFIX=relative
    says 'PREFIX must be a whole path'
    # shellcheck disable=SC2088 # as a shell other than bash passes it on
    HOME=$sandbox exits 0 in_checkout install 'PREFIX=~/.local'
    [[ $("$sandbox/.local/bin/ranklab" --data-dir) == "$sandbox/.local/share/ranklab" ]]
}

@test "the man page and the completion have every command and its options" {
    page=$(sh "$checkout/lib/make/manual.sh" ranklab /usr | tr -d "\\")
    # shellcheck source=lib/make/completion.bash
    source "$checkout/lib/make/completion.bash"
    (($(commands | wc -l) >= 20))
    for command in $(commands); do
        grep -qE "^\.SS ranklab $command( |$)" <<<"$page"
        [[ " $(offered '') " == *" $command "* ]]
        grep -qE "\`ranklab ${command}[ \`]" "$checkout/docs/commands.md"
        for option in $(ranklab "$command" --help | grep -E '^  -' | grep -oE ' --[a-z-]+(=|  )' | tr -d =); do
            [[ $option == --help ]] || sed -n "/^\.SS ranklab $command/,/^\.S/p" <<<"$page" | grep -q -- "$option"
            [[ " $(offered "$command" --) " == *" $option "* ]]
        done
    done
    [[ $(offered hint 1.) == '1.1 1.2 1.3 1.4 1.5' && $(offered lab '') == '1 2' ]]
    [[ $(offered bench ma) == matmul && -z $(offered check --from '') ]]
}

@test "the Debian package runs where it is unpacked, and names what it needs" {
    [[ -z ${STACK:-} && -e /etc/debian_version ]] || skip "it is for Debian's own stack"
    exits 0 in_checkout deb
    package=$checkout/${output##* ./}
    exits 0 dpkg-deb --field "$package" Depends
    says libopenmpi-dev
    says libjansson4
    [[ $(dpkg-deb --contents "$package") != */ranklab/solutions/* ]]
    [[ $(dpkg-deb --contents "$package" | awk '{ print $2 }' | sort -u) == root/root ]]
    dpkg-deb --extract "$package" "$sandbox/root"
    exits 0 "$sandbox/root/usr/bin/ranklab" check 1.1
}

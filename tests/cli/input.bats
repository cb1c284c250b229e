#!/usr/bin/env bats
# Files as people save them, and input that is wrong.
# shellcheck disable=SC2154

load helpers

as_windows_saves() {
    sed -i '1s/^/\xef\xbb\xbf/; s/$/\r/' "$@"
}

@test "a byte-order mark and CRLF change no verdict and no line number" {
    line=$(grep -n MPI_Send "$ring" | cut -d: -f1)
    as_windows_saves "$ring" labs/01-*/lab.ini labs/01-*/README.md
    exits 0 ranklab lab 1 --stage 4
    says "Next: 1.4"
    says "4-ring.c:$line"
    solve 1.4
    as_windows_saves "$ring"
    reported 0 check 1.4
}

@test "Chinese and Japanese comments, in UTF-8 or Shift-JIS, change no verdict" {
    solve 1.4
    sed -i 's|^ *int token = value;|// 令牌 トークン\n&|' "$ring"
    LC_ALL=C reported 0 check 1.4
    solve 1.4
    LC_ALL=C sed -i 's|^ *int token = value;|// \x95\x5c\n&|' "$ring" # its second byte is a backslash
    reported 0 check 1.4
}

@test "LANG=C and no terminal give the same finding, in ASCII" {
    LC_ALL=C exits 1 setsid -w ranklab check 1.1 1.4 <&-
    says "0 -> 1 -> 2 -> 3 -> 0"
    exits 1 grep -P '[^\x0a\x20-\x7e]' <<<"$output"
}

@test "a checkout whose path has spaces works" {
    mkdir -p build lib
    cp -R "$checkout/$build"/{bin,lib,libexec} build/
    cp -R "$checkout/lib/include" lib/
    solve 1.4
    TMPDIR="$PWD/t m p"
    mkdir "$TMPDIR"
    RANKLAB_WORKSPACE='' exits 0 build/bin/ranklab check 1.4
}

@test "UTF-16 and oversized files are refused by name" {
    iconv -t UTF-16 solutions/01-*/4-ring.c >"$ring"
    exits 1 ranklab check 1.4
    says "save it again as UTF-8"
    head -c 2000000 /dev/zero | tr '\0' ' ' >"$ring"
    exits 1 ranklab check 1.4
    says "larger than the limit of 1 MiB"
}

@test "a mistyped lab or stage names the choices" {
    exits 2 make -C "$checkout" lab-77
    says 'there is no lab "77"; the labs are 1, 2'
    exits 2 ranklab check one
    exits 2 ranklab check 1.9
    says "lab 1 has 1.1 to 1.5"
    exits 2 ranklab hint 1
    says "name one stage"
    exits 2 ranklab check 1.4 --seed -1
}

@test "a deleted stage file is named, and reset brings it back" {
    rm "$ring"
    exits 1 ranklab check 1.4
    says "$ring is missing"
    says "reset 1.4"
    ranklab reset 1.4
    cmp "$ring" labs/01-mpi-hello/.starters/4-ring.c
}

@test "a broken lab.ini names its fault and spares the other labs" {
    ini=labs/02-mpi-collectives/lab.ini
    sed -i 's/^sizes/szies/' $ini
    exits 2 ranklab check 2 </dev/null
    says "$ini:"
    says "\`szies\` is not a setting"
    exits 0 ranklab check 1.1
}

@test "a broken progress file is named and left as it is" {
    mkdir .ranklab
    printf '[]' >.ranklab/progress.json
    exits 2 ranklab check 1.1
    says ".ranklab/progress.json"
    exits 2 ranklab hint 1.1
    [[ $(<.ranklab/progress.json) == '[]' ]]
}

@test "progress in format 1 opens, and keeps what this version does not know" {
    mkdir .ranklab
    cp "$checkout/tests/formats/progress-1.json" .ranklab/progress.json
    exits 0 ranklab hint 1.4
    says "Hint 3 of 3"
    exits 0 ranklab solution 1.1
    cp .ranklab/progress.json report.json
    holds '.stages["99.1"].hints_seen == 1 and .stages["1.4"].later == true'
}

@test "checks and hints at once lose nothing" {
    solve 1.2 1.3 1.4
    pids=()
    for command in "check 1."{1,2,3,4} "hint 2."{1,2,3,4,5,6}{,}; do
        # shellcheck disable=SC2086 # two words
        ranklab $command </dev/null >/dev/null 3>&- &
        pids+=($!)
    done
    wait "${pids[@]}"
    reported 0 list
    holds '[.stages[:4][].status] | all(. == "passed")'
    cp .ranklab/progress.json report.json
    holds '[.stages[].hints_seen] | add == 12'
}

@test "set-up prints the exact command when it may not install" {
    mkdir bin
    ln -s /bin/true bin/apt-get
    printf '#!/bin/sh\necho 1000\n' >bin/id
    chmod +x bin/id
    exits 3 env STACK= PATH="$PWD/bin" /bin/sh "$checkout/lib/make/setup.sh" lint
    says "Ask an administrator"
    says "sudo apt-get install -y --no-install-recommends clang-format clang-tidy shellcheck"
}

@test "set-up shows the command before it uses sudo, and installs only what is missing" {
    mkdir bin
    ln -s /bin/true bin/apt-get
    ln -s /bin/true bin/clang-format
    ln -s /bin/true bin/clang-tidy
    printf '#!/bin/sh\necho 1000\n' >bin/id
    printf '#!/bin/sh\necho "SUDO $*"\n/bin/ln -sf /bin/true bin/shellcheck\n' >bin/sudo
    chmod +x bin/id bin/sudo
    exits 0 env STACK= PATH="$PWD/bin" /bin/sh "$checkout/lib/make/setup.sh" lint
    [[ $output == *"will now run"*"recommends shellcheck"*"SUDO env"*"recommends shellcheck -qq" ]]
}

#!/usr/bin/env bats
# Each libfabric mistake gets its finding, at the program's own line.
# shellcheck disable=SC2154 # helpers.bash sets the paths
load helpers

# Usage: finds KIND SCENARIO WORDS [MARKER]; on each of $providers, under --strict.
# Starting libfabric is most of the cost, so a mistake that needs no second rank sets $ranks to 1.
finds() {
    for provider in ${providers:-tcp shm}; do
        FI_PROVIDER=$provider reported 1 run -n "${ranks:-2}" --strict "${program:-$(built ofi_faults.c)}" "$2"
        found_at "$1" ofi_faults.c "${4:-$2}"
        # shellcheck disable=SC2016 # for jq
        holds --arg words "$3" '.findings[0].message | contains($words)'
    done
}

# The same for a warning, which is all that the run finds.
warns() {
    FI_PROVIDER=tcp reported 0 run -n 2 --strict "$(built ofi_faults.c)" "$2"
    holds "[.findings[] | [.kind, .severity]] == [[\"$1\", \"warning\"]]"
    says "$3"
}

@test "ignored-eagain, wherever the rank waits afterwards" {
    finds ignored-eagain eagain "was not tried again"
    providers=tcp finds ignored-eagain eagain_then_barrier "was not tried again"
}

@test "unread-error shows the entry in words" {
    finds unread-error unread_error "receive of 8"
    providers=tcp finds unread-error gives_up "receive of 8"
}

@test "truncation is a warning for a program that reads the entry" {
    warns truncation truncation "/* <receive> */"
}

@test "call-order" {
    ranks=1
    finds call-order no_vector "before an address vector is bound"
    finds call-order no_queue "before a completion queue is bound"
    providers=tcp
    finds call-order not_enabled "before it has been enabled"
    finds call-order never_inserted "the address 17 is not in"
    finds call-order removed "is not in the endpoint's address vector"
}

@test "bad-remote-access" {
    finds bad-remote-access bounds "16 bytes at offset 504 reach outside"
    providers=tcp finds bad-remote-access other_mode "provider wants an offset"
    providers=shm finds bad-remote-access other_mode "provider wants a virtual address"
    providers=shm
    finds bad-remote-access wrong_key "no open region with the key 5"
    finds bad-remote-access closed_region "no open region"
    finds bad-remote-access read_only "without FI_REMOTE_WRITE"
}

@test "missing-flush and rma-race" {
    finds missing-flush told_too_soon "may still be on the way"
    providers=tcp finds missing-flush only_last_confirmed "bytes 8 to 15"
    providers=shm finds rma-race write_beside_load "nothing orders them"
}

@test "missing-flush: a fence completes nothing" {
    fi_info -l | grep -q '^sockets:' || skip "only the sockets provider has FI_FENCE"
    providers=sockets finds missing-flush only_fenced "may still be on the way"
    providers=sockets finds missing-flush fence_not_awaited "may still be on the way"
}

@test "buffer-in-use, of buffers and of contexts" {
    finds buffer-in-use send_changed "buffer is changed"
    providers=tcp
    finds buffer-in-use read_too_soon "still being filled"
    finds buffer-in-use context_shared "context belongs to an operation"
    finds buffer-in-use context_gone "context is freed, or goes out of scope"
    finds buffer-in-use receives_overlap "an earlier operation is still receiving into"
    finds buffer-in-use compared_changed "buffer is changed"
    providers=shm finds buffer-in-use counted_too_few "still being filled"
}

@test "unset-data is a warning, for a field of a completion that need not be set" {
    warns unset-data length_of_send "/* <length_of_send> */"
}

@test "missing-feature and invalid-argument" {
    ranks=1
    finds missing-feature no_atomics FI_ATOMIC
    providers=tcp
    finds missing-feature no_tags FI_TAGGED
    finds invalid-argument no_descriptor FI_MR_LOCAL receive
    finds invalid-argument too_long_to_inject "promises only"
}

@test "leak" {
    warns leak leak "this memory region is never closed, nor are 5 older"
    warns leak unfinished "completion is never read"
}

@test "no-progress names the ranks that never read their queue, and the tags that do not meet" {
    FI_PROVIDER=tcp hangs "hung for long enough" 4 -n 6 --strict "$(built ofi_faults.c)" hangs
    found_at no-progress ofi_faults.c never_reads
    holds '.findings[0].message | contains("rank 1 does not call fi_cq_read")'
    cites 2 ofi_faults.c never_accepted "gets -FI_EAGAIN at every try"
    cites 3 ofi_faults.c in_barrier "does not call fi_cq_read"
    cites 4 ofi_faults.c wrong_tag "has a receive pending (tag 0x50, ignore 0xf0)"
    says "tag 0x53, sent by rank 5"
}

@test "a crash is a crash, and leaves no file behind" {
    ranks=1 finds crash crash "a null pointer was used"
    [[ -z $(find . -name '*.btr') ]]
    name=$(grep -om1 'fi_shm://[0-9:]*' <<<"$output")
    [[ -n $name && ! -e /dev/shm/${name#*://} ]]
}

@test "the line is the program's own, however it was compiled" {
    for flags in -O2 -O0 "-O0 -fomit-frame-pointer" "-O1 -fno-inline"; do
        # shellcheck disable=SC2046,SC2086 # lists of flags
        gcc -g $flags -pthread -I"$checkout/lib/include" "$programs/ofi_faults.c" -o program \
            -L"$checkout/$build/lib" -lranklab-ofi -lranklab $(pkg-config --cflags --libs ompi-c libfabric)
        program=./program ranks=1 providers=tcp finds bad-remote-access wrong_key "no open region"
    done
}

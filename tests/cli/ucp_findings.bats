#!/usr/bin/env bats
# The UCP probe on mistakes. Each scenario's line is marked with its name in ucp_faults.c.
# shellcheck disable=SC2154 # set by bats and in helpers.bash
load helpers

# Usage: expect KIND SCENARIO [TRANSPORT]...
expect() {
    local transports=${*:3}
    for transport in ${transports:-sm tcp}; do
        UCX_TLS=$transport,self reported 1 run -n 2 --strict "$(built ucp_faults.c)" "$2"
        found_at "$1" ucp_faults.c "$2"
    done
}

# Usage: expect_warning KIND SCENARIO FILE MARK
expect_warning() {
    reported 0 run -n 2 --strict "$(built ucp_faults.c)" "$2"
    holds "any(.findings[]; .kind == \"$1\" and .severity == \"warning\" and
           .sites[0].line == $(grep -n "<$4>" "$programs/$3" | cut -d: -f1))"
}

@test "missing-flush: a message, and the finding has both accesses" {
    expect missing-flush put_then_message
    says "<reader>"
}

@test "missing-flush: a fence and a barrier, a flush that is not awaited, a flag, a get" {
    for scenario in put_then_barrier flush_not_awaited put_then_flag put_then_get; do
        expect missing-flush $scenario sm
    done
}

@test "rma-race: the owner's load, beside a put or a store through a pointer" {
    expect rma-race put_beside_load tcp
    expect rma-race direct_beside_load sm
}

@test "bad-remote-access: outside the region" {
    expect bad-remote-access past_the_end
    says "800 bytes are written to offset 16 of a region of 808 bytes"
    expect bad-remote-access offset_for_address sm
    says "looks like an offset"
    reported 1 run --no-strict -n 2 "$(built ucp_faults.c)" past_the_end
    found_at bad-remote-access ucp_faults.c past_the_end
}

@test "a line that has taken the fast path is still held to its region and its key" {
    # shellcheck disable=SC2046 # a list of flags
    gcc -g -pthread "$programs/ucp_faults.c" -o program $(pkg-config --cflags --libs ompi-c ucx)
    reported 1 run --no-strict -n 1 ./program walks_past_the_end
    found_at bad-remote-access ucp_faults.c walks_past_the_end
    says "offset 808 of a region of 808"
    reported 1 run --no-strict -n 1 ./program key_ends_in_loop
    found_at call-order ucp_faults.c key_ends_in_loop
}

@test "bad-remote-access: the wrong key" {
    expect bad-remote-access other_regions_key
    says "the key is for another"
    expect bad-remote-access other_ranks_key sm
}

@test "bad-remote-access: unmapped, read-only, misaligned" {
    expect bad-remote-access unmapped
    expect bad-remote-access read_only
    says "UCP_MEM_MAP_PROT_REMOTE_WRITE"
    expect bad-remote-access misaligned sm
}

@test "buffer-in-use: changed, gone, read early" {
    expect buffer-in-use changed_while_sent
    expect buffer-in-use gone_while_put sm
    expect buffer-in-use read_before_get
}

@test "buffer-in-use: a list's hundredth piece, a header, receives that overlap" {
    for scenario in last_piece_changed header_changed receives_overlap; do
        expect buffer-in-use $scenario sm
    done
}

@test "buffer-in-use: an active message is read once it is UCP's again" {
    expect buffer-in-use data_kept sm
    expect buffer-in-use header_kept tcp
    says "header is read after its handler has returned"
    expect buffer-in-use data_released sm
    says "after it has been given back"
}

@test "unset-data: a stream receive is taken to have filled its buffer" {
    expect unset-data short_read
}

@test "leak: a request, a key, a mapping" {
    expect_warning leak leaked_request ucp_faults.c leaked_request
    expect_warning leak leaked_region ucp_world.h unpack
    expect_warning leak leaked_region ucp_world.h map
}

@test "missing-feature" {
    expect missing-feature no_rma sm
    says UCP_FEATURE_RMA
}

@test "truncation" {
    expect truncation truncated
    says "800 bytes arrives for a receive with room for 8"
}

@test "call-order: progress in a callback, and use after the end" {
    for scenario in progress_in_callback closed_endpoint destroyed_key destroyed_worker; do
        expect call-order $scenario sm
    done
}

@test "NULL or an error used as a request" {
    expect invalid-argument null_as_request sm
    says "already complete"
    expect invalid-argument error_as_request sm
}

@test "no-progress names the ranks that never call progress, and the tags and masks that do not meet" {
    UCX_TLS=tcp,self hangs "hung for long enough" 3 -n 8 --strict "$(built ucp_faults.c)" hangs
    found_at no-progress ucp_faults.c never_progresses
    holds '.findings[0].message | contains("rank 1 does not call ucp_worker_progress")'
    cites 3 ucp_faults.c target_in_barrier "does not call ucp_worker_progress"
    cites 4 ucp_faults.c wrong_tag "has a receive pending (tag 0x20, mask 0xf0)"
    [[ $output =~ "rank 4   tag 0x20, mask 0xf0"\ +"tag 0x35, sent by rank 5" ]]
    cites 6 ucp_faults.c both_send_first "has a send to rank 7 pending"
}

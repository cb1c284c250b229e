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

@test "missing-flush: a message, and the target really reads the old value" {
    expect missing-flush put_then_message
    says "read 0"
    says "<teller>"
}

@test "missing-flush: a barrier" {
    expect missing-flush put_then_barrier
}

@test "missing-flush: a flag, flushed or not" {
    expect missing-flush put_then_flag
    expect missing-flush put_then_unflushed_flag
    expect missing-flush flag_while_connecting
}

@test "missing-flush is a warning where a later flush might mend it, and without --strict" {
    expect_warning missing-flush flush_not_awaited ucp_faults.c flush_not_awaited
    expect_warning missing-flush put_then_get ucp_faults.c put_then_get
    reported 0 run --no-strict -n 2 "$(built ucp_faults.c)" put_then_barrier
    holds '[.findings[] | [.kind, .severity]] == [["missing-flush", "warning"]]'
}

@test "bad-remote-access: outside the region" {
    expect bad-remote-access past_the_end
    says "800 bytes are written to offset 16 of a region of 808 bytes"
    expect bad-remote-access offset_for_address sm
    says "looks like an offset"
    reported 1 run --no-strict -n 2 "$(built ucp_faults.c)" past_the_end
    found_at bad-remote-access ucp_faults.c past_the_end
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

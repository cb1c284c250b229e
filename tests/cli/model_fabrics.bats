#!/usr/bin/env bats
# UCP, libfabric, sockets and the software switches on a modelled machine.
# shellcheck disable=SC2154 # set in helpers.bash
load helpers

# Usage: modelled STATUS RANKS PROGRAM [ARG]...; each rank has a node to itself.
modelled() {
    reported "$1" run --machine "$checkout/tests/model/round.ini" -n "$2" "${@:3}"
}

# The same for a run with no finding, which must take the same time when it is repeated.
repeats() {
    modelled 0 "$@"
    holds '.findings == [] and .model.compute == "counted"'
    local first
    first=$(jq .model.seconds report.json)
    modelled 0 "$@"
    holds ".model.seconds == $first"
}

@test "UCP's and libfabric's transfers take what arithmetic says" {
    exits 0 "$checkout/tests/model/fabrics.sh" 4
    awk -F '\t' '$3 > 1.01 * $2 || $3 < 0.99 * $2 { print; wrong = 1 } END { exit wrong || NR != 16 }' <<<"$output"
}

@test "correct UCP programs are right, and repeat" {
    repeats 3 "$programs/ucp_correct.c" older_calls ordered_writes polled_puts receive_at_once \
        sleeps_until_woken short_reads data_kept whoever_comes shared_worker
}

@test "UCP's peers are known, by address, by port and by a reply's endpoint" {
    local rows='[.traffic[] | select(.api == "ucp" and .from == 0) | [.op, .to, .count, .bytes]] | sort'
    modelled 0 3 "$programs/ucp_correct.c" one_of_each
    holds "($rows)"' == [["atomic",1,2,12], ["get",1,1,24], ["put",1,1,16], ["send",1,3,600]]'
    modelled 0 3 "$programs/ucp_correct.c" client_server
    holds "($rows)"' == [["send",1,1,8], ["send",2,1,8]]'
    modelled 0 3 "$programs/ucp_correct.c" active_reply
    holds "($rows)"' == [["send",1,1,6]]'
}

@test "descriptors and sockets wait in modelled time, and connections can fail" {
    repeats 2 "$programs/model_ucp.c" broken_connections wakeup_descriptor blocking_sockets generic_datatype
}

@test "ucp_rkey_ptr succeeds only within a modelled node" {
    modelled 0 2 "$programs/model_ucp.c" says_if_memory_is_shared
    says "direct pointer: no"
    reported 0 run --machine myrinet -n 2 "$programs/model_ucp.c" says_if_memory_is_shared
    says "direct pointer: yes"
}

@test "correct libfabric programs are right, and take the same time whichever provider carries them" {
    local scenarios=(messages tagged rma atomics landed_by_remote_data all_by_counter counted_sends
        plain_contexts spare_receives multi_receive told_by_multi_receive_and_claim watched threads)
    local first=shm
    pkg-config --atleast-version 1.12 libfabric || first=shm,tcp # the older shm carries nothing
    FI_PROVIDER=$first modelled 0 3 "$programs/ofi_correct.c" "${scenarios[@]}"
    holds '.findings == []'
    seconds=$(jq .model.seconds report.json)
    FI_PROVIDER=tcp modelled 0 3 "$programs/ofi_correct.c" "${scenarios[@]}"
    holds ".findings == [] and .model.seconds == $seconds"
}

@test "libfabric's connections and wake-up descriptors work" {
    FI_PROVIDER=tcp,shm modelled 0 2 "$programs/model_ofi.c" connections wakeup_descriptor
    holds '.findings == [] and .model.seconds > 3600'
}

@test "what cannot be modelled is refused by name" {
    modelled 1 2 "$programs/ofi_correct.c" scalable
    holds '.findings[0] | .kind == "unsupported" and (.message | contains("scalable endpoints"))'
}

@test "the software switches give the right sum, and repeat" {
    repeats 4 --radix 2 "$checkout/lib/programs/sharp-and-ring.c"
    says "the two sums differ in 0 of 100000 elements"
}

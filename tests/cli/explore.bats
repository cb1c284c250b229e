#!/usr/bin/env bats
# The order in which wildcards match: the report, the seed's choice, and --explore.
# shellcheck disable=SC2154 # the helpers set the paths
load helpers

@test "a run tells which receives had other senders, and the seed alone gives their order" {
    for seed in 1 2 3 4 5 6 1; do
        reported 0 run --seed $seed "$(built arrival.c)" first_come
        grep -o '[1-3] [1-3] [1-3] [a-z]*' <<<"$output" >latest
        [[ ! -e order$seed ]] || cmp latest order$seed
        mv latest order$seed
    done
    for form in blocking request persistent polling exchange; do
        grep -q "^[23].*$form" order?
        (($(cat order? | grep $form | sort -u | wc -l) > 1))
    done
    line=$(grep -n '<any>' "$programs/arrival.c" | cut -d: -f1)
    says "arrival.c:$line    rank 0, 2 of 3 times, among ranks 1-3"
    says '--explore'
    holds ".findings == [] and (.wildcards | length == 5) and any(.wildcards[];
           .site.line == $line and .matches == 3 and .with_other_senders == 2 and .senders == [1, 2, 3])"
}

@test "a UCP receive has other senders where its mask lets them in, and is not explored" {
    reported 0 run --explore "$programs/ucp_correct.c" whoever_comes
    holds '.wildcards | length == 1 and .[0].matches == 6 and .[0].with_other_senders == 2'
    holds '.exploration | .tried == 1 and .tried_all == false'
    says 'Not explored: the receives of UCP'
}

@test "a wildcard does not wait for ever for a rank that polls, sleeps or spins" {
    reported 0 run -n 3 "$(built arrival.c)" one_sleeps_in_a_loop one_never_blocks
    holds '.wildcards == []'
    reported 0 run -n 3 "$(built arrival.c)" one_spins
}

@test "--explore tries each order with the same input and files, and sees past what always differs" {
    exits 0 ranklab run --explore --json report.json "$(built arrival.c)" sum <<<1
    says 'Tried all 6 orders.'
    holds '.exploration | .tried == 6 and .tried_all and .different_output == null'
    [[ ! -e log ]]
}

@test "--explore stops at its bound, and a different output comes with its seed" {
    exits 0 ranklab run --explore=2 --json report.json "$(built arrival.c)" sum <<<10
    says 'Tried 2 of at least'
    holds '.exploration | .tried_all == false and .different_output.line == 1'
    sum=$(jq -r '.exploration.different_output.other | split(",")[0]' report.json)
    exits 0 ranklab run --seed "$(jq -r .exploration.different_output.seed report.json)" \
        "$(built arrival.c)" sum <<<10
    says "$sum,"
}

@test "--explore finds a deadlock behind two choices, and its seed repeats it" {
    reported 1 run --explore --seed 1,0:1 "$(built arrival.c)" late_choice
    found_at deadlock arrival.c late_choice
    says 'run --seed 1,0:2.3 '
    reported 1 run --seed 1,0:2.3 "$(built arrival.c)" late_choice
    found_at deadlock arrival.c late_choice
}

@test "the seed names the sender of a receive that the failing run never completed" {
    reported 1 run -n 3 --explore --seed 1 "$(built arrival.c)" never_completed
    holds '.findings[0].kind == "crash" and .exploration.failed_seed == "1,0:2.1"'
}

@test "an order that cannot be brought about is no deadlock, and is not counted as tried" {
    reported 0 run -n 3 --explore "$(built arrival.c)" needs_buffering
    holds '.findings == [] and (.exploration | .tried == 1 and .unreachable == 1 and .tried_all == false)'
    exits 2 ranklab run -n 3 --seed 1,0:2 "$(built arrival.c)" needs_buffering </dev/null
    says 'cannot come'
}

@test "--explore and long seeds are refused where they make no sense" {
    for options in '--explore --no-strict' --explore=0 '--seed 1,0:2 --no-strict' '--seed 1,' '--seed 1,0:2..3'; do
        # shellcheck disable=SC2086 # several words
        exits 2 ranklab run $options true
    done
}

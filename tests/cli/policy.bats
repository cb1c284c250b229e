#!/usr/bin/env bats
# course.ini: what is out, what it is worth, and what is open.
# shellcheck disable=SC2154 # helpers.bash sets them

load helpers

rule() {
    printf '[course]\nformat = 1\n' >course.ini
    printf '%s\n' "$@" >>course.ini
}

answer() {
    sed -E -f "$checkout/tests/mistakes/01-mpi-hello/$1.sed" "solutions/${ring#labs/}" >"$ring"
}

@test "course.ini of format 1 opens, as any editor saves it" {
    for save in '' 's/$/\r/' '1s/^/\xef\xbb\xbf/'; do
        sed "$save" "$checkout/tests/formats/course-1.ini" >course.ini
        reported 0 list
        says '0/5 stages, 0/35 points'
        holds '[.stages[] | [.id, .max_points, .bonus]] == [["1.1", 10, false], ["1.2", 10, false],
               ["1.3", 5, false], ["1.4", 10, false], ["1.5", 10, true]]'
        holds '.stages[4].title == "halo (bonus)"'
    done
}

@test "course.ini and lab.ini mean what they seem to, as people type them" {
    printf '%s\n' '; ours' '[Course] # all' 'Format = "1"' 'labs = 1 ; 2 comes later' '[Stage 1.5]' \
        'Bonus = True # a secret' >course.ini
    sed -i 's/^points = 10/Points = 5 ; each/; s/^kind = bug/kind = "Bug"/; s/^title = ring/& # hard/' labs/01-*/lab.ini
    reported 0 list
    says '0/5 stages, 0/20 points'
    holds '.stages[3].title == "ring"'
    exits 0 ranklab init ../handout
    exits 1 grep secret ../handout/course.ini
}

@test "hints and solutions are open or closed, lab by lab" {
    cp "$checkout/tests/formats/course-1.ini" course.ini
    exits 1 ranklab hint 1.4
    says 'the hints of lab 1 are closed'
    exits 0 ranklab hint 2.1
    exits 1 ranklab solution 1.4
    says 'the solutions of lab 1 are closed'
    exits 0 ranklab solution 2.1
    exits 0 ranklab lab 1 --stage 2
    never_says 'hint:'
}

@test "a right result with the wrong traffic earns its part, which is remembered" {
    rule 'wrong_traffic = 25%'
    answer 4.wrong-traffic.allreduce
    reported 1 check 1.4
    says 'earns 2.5 of the 10 points'
    holds '.stages[0] | .status == "failed" and .points == 2.5 and .findings[0].kind == "wrong-traffic"'
    reported 0 list
    holds '.stages[3].points == 2.5'
    rm course.ini
    reported 1 check 1.4
    holds '.stages[0].points == 0'
}

@test "the wrong traffic earns nothing if a result is wrong on any count of ranks" {
    rule 'wrong_traffic = 50%'
    answer 4.wrong-traffic.allreduce
    sed -i 's/^    int token = value;/if (size == 1) return -1;\n&/' "$ring"
    reported 1 check 1.4
    holds '.stages[0] | .points == 0 and .case.ranks == 1 and .findings[0].kind == "wrong-result"'
}

@test "a mistake in course.ini is named with its line" {
    rule 'hints = yes'
    exits 2 ranklab list
    says "course.ini:3: in [course], \`hints\` must be open or closed"
}

@test "a course is found from any folder inside it" {
    rule 'labs = 2'
    cd labs/01-mpi-hello
    unset RANKLAB_WORKSPACE
    reported 0 list
    holds 'all(.stages[]; .id | startswith("2."))'
}

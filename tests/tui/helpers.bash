# shellcheck disable=SC2154 # the command tests' setup sets $sandbox and $checkout
load ../cli/helpers

# shellcheck disable=SC2034 # for the tests
paced=$checkout/tests/tui/programs/paced.c
# shellcheck disable=SC2034
deadlock=$checkout/tests/formats/ring-deadlock-1.rltrace

terminal() {
    tmux -S "$sandbox/tmux" -f /dev/null -u "$@"
}

teardown() {
    terminal kill-server 2>/dev/null || true
    eventually all_have_gone
    rm -rf "$sandbox"
}

all_have_gone() {
    [[ -z $(survivors) ]]
}

# Runs a line of shell in an 80 by 24 terminal, and notes its status and the terminal's settings.
# shellcheck disable=SC2016 # for the inner shell
start() {
    printf '%s\n' 'trap : INT' 'ulimit -c 0' 'stty -g >before' "$1" 'status=$?' 'stty -g >after' \
        'echo "ended with $status"' 'read -r _' >script
    terminal new-session -d -x 80 -y 24 -c "$PWD" 'TERM=screen-256color exec bash script'
}

press() {
    terminal send-keys "$@"
}

is_shown() {
    terminal capture-pane -p -S -100 | grep -qE -- "$1"
}

shows() {
    eventually is_shown "$1" || {
        terminal capture-pane -p
        echo "never shown: $1"
        return 1
    }
}

dashboard_pid() {
    pgrep -P "$(terminal display-message -p '#{pane_pid}')" -x ranklab
}

# The normal screen is back, with a cursor, no mouse reports, and the line settings as they were.
is_restored_with() {
    shows "ended with $1\$"
    cmp before after
    [[ $(terminal display-message -p '#{alternate_on} #{cursor_flag} #{mouse_any_flag}') == '0 1 0' ]]
}

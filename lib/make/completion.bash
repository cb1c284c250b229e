# Completion for bash. It asks ranklab for its commands, options, stages and machines, and lists none itself.
_ranklab() {
    local program=${1/#\~\//$HOME/} word=$2 before=$3 words='' help usage
    COMPREPLY=()
    if ((COMP_CWORD == 1)); then
        words="$("$program" --help 2>/dev/null | sed -n 's/^  \([a-z][a-z+-]*\) .*/\1/p') --help --version"
    else
        help=$(LC_ALL=C "$program" "${COMP_WORDS[1]}" --help 2>/dev/null) || return 0
        usage=$(sed -n '2s/^.*\[OPTION[^]]*\] *//p' <<<"$help")
        if [[ $word == -* ]]; then
            words=$(sed -n 's/^  \(-., \)\{0,1\}\(--[a-z-]*\).*/\2/p' <<<"$help")
        elif [[ $before == --machine || ${COMP_WORDS[1]} == machines ]]; then
            words=$("$program" machines 2>/dev/null | sed -n 's/^\([a-z][a-z-]*\)  .*/\1/p')
        elif [[ $before == = || ($before == -* && $help =~ \ "$before"(,\ --[a-z-]+)?=) ]]; then
            return 0 # an option's value; the shell offers files
        elif [[ $usage =~ ^\[?N([^A-Z]|$) ]]; then
            local stages
            stages=$("$program" list 2>/dev/null | sed -n 's/^  [^ ]* \([0-9]*\.[0-9]*\) .*/\1/p')
            [[ $usage == N.K ]] || words=$(cut -d . -f 1 <<<"$stages" | uniq)
            [[ $usage != *.K* ]] || words+=" $stages"
        elif [[ $usage =~ ^[a-z\|]+$ ]]; then
            words=${usage//|/ }
        fi
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}
complete -o default -F _ranklab ranklab

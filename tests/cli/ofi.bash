# shellcheck disable=SC2154 # from helpers.bash
# Prints the path of a test program, built once for each test. Usage: built NAME [FLAG]...
built() {
    local program=$sandbox/$1 flags=("${@:2}")
    ((${#flags[@]} > 0)) || flags=(-O0 -fsanitize=address)
    # shellcheck disable=SC2046 # lists of flags
    [[ -e $program ]] || gcc -g "${flags[@]}" -pthread -I"$checkout/lib/include" "$programs/$1.c" \
        -o "$program" -L"$checkout/$build/lib" -lranklab-ofi -lranklab \
        $(pkg-config --cflags --libs ompi-c libfabric) >&2
    echo "$program"
}

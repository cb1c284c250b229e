#!/bin/sh
# Prints the man page, made from the program's own help. Usage: manual.sh RANKLAB PREFIX
set -eu
ranklab=$1
export LC_ALL=C

escaped() {
    sed -e 's/\\/\\e/g' -e 's/-/\\-/g' -e "s/^[.']/\\\\\\&&/"
}

# GLib's help has the usage on line 2 and the summary on line 4.
describe() {
    "$ranklab" "$1" --help | escaped | awk '
        NR == 2 { sub(/^ +/, ""); sub(/ \[OPTION[^]]*\]/, ""); print ".SS " $0 }
        NR == 4 { print toupper(substr($0, 1, 1)) substr($0, 2) "." }
        /^  \\-/ && !/\\-\\-help / {
            sub(/^ +/, "")
            match($0, /   */)
            print ".TP\n.B " substr($0, 1, RSTART - 1) "\n\\&" substr($0, RSTART + RLENGTH)
        }'
}

cat <<END
.TH RANKLAB 1 "" "$("$ranklab" --version | cut -d ' ' -f 1,2)"
.SH NAME
ranklab \\- hands-on labs in MPI, UCX, libfabric and CUDA
.SH SYNOPSIS
.B ranklab
.IR COMMAND " [" OPTION "]... [" ARGUMENT ]...
.SH DESCRIPTION
ranklab runs your code on real ranks, grades how they communicate as well as what they compute,
and explains a hang or a latent bug at the source line.
To begin, run
.BR "ranklab init labs" ,
and then
.B make lab\\-1
in that folder.
.SH COMMANDS
END
for command in $("$ranklab" --help | sed -n 's/^  \([a-z][a-z+-]*\) .*/\1/p'); do
    describe "$command"
done
cat <<END
.SH EXIT STATUS
0 if all passed, 1 if something failed or is not done, 2 for bad usage or input,
3 if it cannot run here, and 130 if interrupted.
.SH FILES
.TP
.I $(printf '%s\n' "$2" | escaped)/share/ranklab/docs
The manual. Its commands.md lists the make targets and the environment variables.
.TP
.I $(printf '%s\n' "$2" | escaped)/share/ranklab/lib/launch/machines/built\\-in
The files of the built\\-in machines, whose keys are in the manual's machines.md.
.TP
.I ~/.cache/ranklab
Compiled checks, which can be deleted at any time.
.SH SEE ALSO
.BR mpirun (1)
END

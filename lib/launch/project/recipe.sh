#!/usr/bin/env bash
# make's shell in a folder's build. A compiler may be spelt /opt/mpi/bin/mpicc or g++-9, which need
# not exist here, and that can be seen only once make has filled in its variables.
# Usage: recipe.sh TOOLS NAMES FOLDER ROOT [SHELL'S OPTION]... COMMAND; three of them are for sed.
tools=$1 names=$2 folder=$3 root=$4
shift 4

# Only where a command begins, since `-o bin/cc` and `./cc` may be a student's own program.
start='(^|[;&|({`\n]|\bthen|\belse|\bdo)([[:space:]\\]|\w+=\S* |ccache |env |exec |time )*'
place='"[/$][^"]*/|[/~$][^[:space:];&|]*/\S*-gnu-|[/~$][^[:space:];&|]*/|[a-z0-9_-]+-gnu-|'
version='-[0-9.]+|-mp-[0-9.]+|[.-]openmpi[a-z0-9-]*|[.-]mpich[a-z0-9-]*|'

# The second rule keeps a Makefile that spells out its own folder from writing there.
command=$(printf %s "${!#}" | sed -zE \
    -e "s#($start)($place)($names)($version)\"?([[:space:])\`]|\$)#\\1\\5\\7#g" \
    -e "s#(^|[[:space:]=\"'>]|-[ILo])($folder)([/[:space:]\"';]|\$)#\\1$root\\2\\3#g")
PATH=$tools:$PATH exec bash "${@:1:$#-1}" "$command"

/* Reads a command line that was written for gcc, mpicc or nvcc. */
#ifndef RL_COMPILE_ARGUMENTS_H
#define RL_COMPILE_ARGUMENTS_H

#include "compile/request.h"

enum rl_syntax {
    RL_GCC_SYNTAX, /* what is not known goes to gcc */
    RL_NVCC_SYNTAX /* what is not known is refused */
};

/* Adds to `request`. `words` ends in NULL. */
bool rl_read_arguments(char *const *words, enum rl_syntax syntax, rl_request *request,
                       GError **error);

#endif

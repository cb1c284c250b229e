/* A checked build finds this before MPI's own header, and so gets the compiler's help. */
#ifndef RANKLAB_OVERLAY_MPI_H
#define RANKLAB_OVERLAY_MPI_H
#pragma GCC system_header

#ifndef RANKLAB_PLAIN_WILDCARDS
#include "ranklab_rerouted.h"
#endif

/* Open MPI's C++ bindings copy its constants, so they must come after ours. */
#ifndef OMPI_SKIP_MPICXX
#define OMPI_SKIP_MPICXX 1
#define RANKLAB_DEFERS_MPICXX
#endif
#include_next <mpi.h>

#ifndef RANKLAB_PLAIN_WILDCARDS
#include "ranklab_wildcards.h"
#undef MPI_ANY_SOURCE
#undef MPI_ANY_TAG
#define MPI_ANY_SOURCE RANKLAB_WILDCARD
#define MPI_ANY_TAG RANKLAB_WILDCARD
#endif

#ifdef RANKLAB_DEFERS_MPICXX
#undef OMPI_SKIP_MPICXX
#if defined(__cplusplus) && OMPI_BUILD_CXX_BINDINGS
#include "openmpi/ompi/mpi/cxx/mpicxx.h"
#endif
#endif

#endif

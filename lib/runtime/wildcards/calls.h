/*
 * The calls that take a wildcard, each with its parameters, its arguments, and how many statuses it
 * has filled once it has succeeded. The wildcards are `source` and `tag`.
 */
#ifndef RL_WILDCARDS_CALLS_H
#define RL_WILDCARDS_CALLS_H

#define RL_INTO void *buffer, int count, MPI_Datatype type
#define RL_FROM int source, int tag, MPI_Comm comm
#define RL_OUT const void *out, int out_count, MPI_Datatype out_type
#define RL_TO int to, int out_tag

#define RL_RECEIVING_CALLS(WITH_STATUS, WITH_REQUEST)                                            \
    WITH_STATUS(Recv, (RL_INTO, RL_FROM, MPI_Status * status),                                   \
                (buffer, count, type, source, tag, comm, status), 1)                             \
    WITH_STATUS(Probe, (RL_FROM, MPI_Status * status), (source, tag, comm, status), 1)           \
    WITH_STATUS(Iprobe, (RL_FROM, int *found, MPI_Status *status),                               \
                (source, tag, comm, found, status), *found != 0)                                 \
    WITH_STATUS(Mprobe, (RL_FROM, MPI_Message * message, MPI_Status * status),                   \
                (source, tag, comm, message, status), 1)                                         \
    WITH_STATUS(Improbe, (RL_FROM, int *found, MPI_Message *message, MPI_Status *status),        \
                (source, tag, comm, found, message, status), *found != 0)                        \
    WITH_STATUS(                                                                                 \
        Sendrecv, (RL_OUT, RL_TO, RL_INTO, RL_FROM, MPI_Status * status),                        \
        (out, out_count, out_type, to, out_tag, buffer, count, type, source, tag, comm, status), \
        1)                                                                                       \
    WITH_STATUS(Sendrecv_replace, (RL_INTO, RL_TO, RL_FROM, MPI_Status * status),                \
                (buffer, count, type, to, out_tag, source, tag, comm, status), 1)                \
    WITH_REQUEST(Irecv, (RL_INTO, RL_FROM, MPI_Request * request),                               \
                 (buffer, count, type, source, tag, comm, request))                              \
    WITH_REQUEST(Recv_init, (RL_INTO, RL_FROM, MPI_Request * request),                           \
                 (buffer, count, type, source, tag, comm, request))                              \
    RL_NEWER_RECEIVING_CALLS(WITH_REQUEST)

#if OMPI_MAJOR_VERSION >= 5
#define RL_NEWER_RECEIVING_CALLS(WITH_REQUEST)                                                    \
    WITH_REQUEST(                                                                                 \
        Isendrecv, (RL_OUT, RL_TO, RL_INTO, RL_FROM, MPI_Request * request),                      \
        (out, out_count, out_type, to, out_tag, buffer, count, type, source, tag, comm, request)) \
    WITH_REQUEST(Isendrecv_replace, (RL_INTO, RL_TO, RL_FROM, MPI_Request * request),             \
                 (buffer, count, type, to, out_tag, source, tag, comm, request))
#else
#define RL_NEWER_RECEIVING_CALLS(WITH_REQUEST)
#endif

/* A program that uses no MPI loads this library too. */
#define RL_PRAGMA(text) _Pragma(#text)
#define RL_WEAK(function) RL_PRAGMA(weak function)

#endif

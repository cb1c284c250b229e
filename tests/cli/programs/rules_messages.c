/* The standard's rules for messages. */
#include "rules.h"

RULE(same_size)
{
    MPI_Datatype type = strided();
    if (rank == 0)
        /* <same_size other> */
        MPI_Send(ints, 1, type, 1, 0, WORLD);
    if (rank == 1)
        /* <same_size type-mismatch> */
        MPI_Recv(more, 9, wrong ? MPI_FLOAT : MPI_INT, 0, 0, WORLD, IGNORE);
    MPI_Type_free(&type);
}

static MPI_Datatype record(MPI_Datatype first, MPI_Datatype second, MPI_Aint gap)
{
    MPI_Datatype type;
    MPI_Type_create_struct(2, (int[]){2, 2}, (MPI_Aint[]){0, gap}, (MPI_Datatype[]){first, second},
                           &type);
    MPI_Type_commit(&type);
    return type;
}

RULE(members)
{
    static unsigned char bytes[256]; /* which may hold any type */
    MPI_Datatype type = record(MPI_INT, wrong && rank == 1 ? MPI_INT : MPI_FLOAT, 8 + 8 * rank);
    if (rank == 0)
        MPI_Ssend(bytes, 2, type, 1, 0, WORLD);
    if (rank == 1)
        /* <members type-mismatch> */
        MPI_Recv(bytes, 3, type, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, IGNORE);
    MPI_Type_free(&type);
}

/* Receives match in the order of posting, whichever is completed first. */
RULE(completed_backwards)
{
    float singles[2] = {0};
    if (rank == 0) {
        MPI_Send(ints, 2, MPI_INT, 1, 0, WORLD);
        MPI_Send(reals, 1, MPI_DOUBLE, 1, 0, WORLD);
        MPI_Send(wrong ? (void *)ints : singles, 2, wrong ? MPI_INT : MPI_FLOAT, 1, 0, WORLD);
    } else if (rank == 1) {
        MPI_Irecv(ints, 2, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, &requests[1]);
        MPI_Irecv(reals, 1, MPI_DOUBLE, 0, 0, WORLD, &requests[0]);
        /* <completed_backwards type-mismatch> */
        MPI_Recv(singles, 2, MPI_FLOAT, 0, 0, WORLD, IGNORE);
        wait_for(2);
    }
}

RULE(packed_or_empty)
{
    int used = 0;
    MPI_Pack(reals, 2, MPI_DOUBLE, ints, sizeof ints, &used, WORLD);
    if (rank == 0) {
        MPI_Send(ints, used, wrong ? MPI_CHAR : MPI_PACKED, 1, 0, WORLD);
        MPI_Send(NULL, 0, MPI_INT, 1, 0, WORLD);
    }
    for (int i = 0; rank == 1 && i < 2; i++)
        /* <packed_or_empty type-mismatch> */
        MPI_Recv(reals, 2, MPI_DOUBLE, 0, 0, WORLD, IGNORE);
}

RULE(exchanged)
{
    MPI_Datatype type = wrong ? MPI_UNSIGNED : MPI_INT32_T;
    /* <exchanged type-mismatch> */
    MPI_Sendrecv(ints, 1, MPI_INT, rank, 0, more, 1, type, rank, 0, WORLD, IGNORE);
}

RULE(matched_probe)
{
    MPI_Message message;
    if (rank == 0)
        /* <matched_probe other> */
        MPI_Send(ints, 2, MPI_INT, 1, 0, WORLD);
    if (rank == 1) {
        MPI_Mprobe(0, 0, WORLD, &message, IGNORE);
        /* <matched_probe type-mismatch> */
        MPI_Mrecv(more, 2, wrong ? MPI_FLOAT : MPI_INT, &message, IGNORE);
    }
}

RULE(too_long)
{
    if (rank == 0)
        /* <too_long other> */
        MPI_Send(ints, 5, MPI_INT, 1, 0, WORLD);
    if (rank == 1) {
        /* <too_long truncation> */
        MPI_Irecv(ints, wrong ? 4 : 6, MPI_INT, 0, 0, WORLD, requests);
        wait_for(1);
    }
}

RULE(changed)
{
    MPI_Datatype type = strided();
    if (rank == 0)
        /* <changed buffer-in-use> */
        MPI_Isend(ints, 1, type, 1, 0, WORLD, requests);
    MPI_Type_free(&type);
    ints[wrong ? 2 : 3]++;
    if (rank == 0)
        /* <changed other> */
        MPI_Wait(requests, IGNORE);
    if (rank == 1)
        MPI_Recv(ints, 4, MPI_INT, 0, 0, WORLD, IGNORE);
}

RULE(persistent)
{
    /* <persistent buffer-in-use> */
    MPI_Send_init(ints, 1, MPI_INT, rank, 0, WORLD, requests);
    for (int i = 0; i < 3; i++) {
        ints[0] += !wrong;
        MPI_Start(requests);
        if (wrong)
            ints[0]++;
        MPI_Recv(more, 1, MPI_INT, rank, 0, WORLD, IGNORE);
        wait_for(1);
    }
    MPI_Request_free(requests);
}

/* Polling mixed with work, and then a buffer that is free before its wait. */
RULE(known_complete)
{
    /* <known_complete buffer-in-use> */
    MPI_Isend(ints, 1, MPI_INT, rank, 0, WORLD, &requests[0]);
    MPI_Irecv(more, 1, MPI_INT, rank, 0, WORLD, &requests[1]);
    for (int done = wrong; !done; usleep(1000))
        MPI_Request_get_status(requests[0], &done, IGNORE);
    ints[0]++;
    wait_for(2);
}

RULE(interleaved)
{
    MPI_Datatype type = strided();
    /* <interleaved other> */
    MPI_Irecv(ints, 1, type, rank, 0, WORLD, &requests[0]);
    /* <interleaved buffer-in-use> */
    MPI_Irecv(ints + 1 + wrong, 1, type, rank, 0, WORLD, &requests[1]);
    MPI_Irecv(ints, 1, type, MPI_PROC_NULL, 0, WORLD, &requests[2]);
    MPI_Irecv(ints, 0, type, rank, 0, WORLD, &requests[3]);
    for (int i = 0; i < 3; i++)
        MPI_Send(more, i < 2 ? 4 : 0, MPI_INT, rank, 0, WORLD);
    wait_for(4);
    MPI_Type_free(&type);
}

RULE(subarrays)
{
    MPI_Datatype blocks[2];
    for (int i = 0; i < 2; i++) {
        const int starts[] = {1, i * (wrong ? 2 : 3)};
        MPI_Type_create_subarray(2, (int[]){8, 8}, (int[]){2, 3}, starts, MPI_ORDER_C, MPI_INT,
                                 &blocks[i]);
        MPI_Type_commit(&blocks[i]);
    }
    MPI_Irecv(ints, 1, blocks[0], rank, 0, WORLD, requests);
    /* <subarrays buffer-in-use> */
    MPI_Isend(ints, 1, blocks[1], rank, 0, WORLD, &requests[1]);
    wait_for(2);
    MPI_Type_free(&blocks[0]);
    MPI_Type_free(&blocks[1]);
}

/* A reply cannot come before its question has gone. */
RULE(passed_on)
{
    if (rank == 0) {
        MPI_Irecv(ints, 1, MPI_INT, wrong ? 2 : MPI_ANY_SOURCE, 0, WORLD, requests);
        /* <passed_on buffer-in-use> */
        MPI_Send(ints, 1, MPI_INT, 1, 0, WORLD);
        wait_for(1);
    } else if (rank == 1) {
        MPI_Recv(ints, 1, MPI_INT, 0, 0, WORLD, IGNORE);
        MPI_Send(ints, 1, MPI_INT, 0, 0, WORLD);
    }
}

RULE(freed_early)
{
    int *block = calloc(4, sizeof *block);
    /* <freed_early buffer-in-use> */
    MPI_Isend(wrong ? block : ints, 4, MPI_INT, rank, 0, WORLD, requests);
    MPI_Recv(more, 4, MPI_INT, rank, 0, WORLD, IGNORE);
    free(block);
    wait_for(1);
}

RULE(small_buffer)
{
    int few[7];
    MPI_Datatype type = strided();
    MPI_Isend(ints, 1, MPI_INT, rank, 0, WORLD, requests);
    /* <small_buffer memory> */
    MPI_Recv(few + wrong, 1, type, rank, 0, WORLD, IGNORE);
    wait_for(1);
    MPI_Type_free(&type);
}

RULE(one_too_many)
{
    for (int i = 0; rank == 0 && i < 1 + wrong; i++)
        /* <one_too_many unreceived-message> */
        MPI_Send(ints, 1, MPI_INT, 1, 0, WORLD);
    if (rank == 1)
        MPI_Recv(ints, 1, MPI_INT, 0, 0, WORLD, IGNORE);
}

RULE(buffered)
{
    static char room[1024];
    void *detached;
    int bytes;
    MPI_Buffer_attach(room, sizeof room);
    /* <buffered unreceived-message> */
    MPI_Bsend(ints, 1, MPI_INT, wrong ? 1 : MPI_PROC_NULL, 0, WORLD);
    MPI_Buffer_detach(&detached, &bytes);
}

/* A receive that is freed still takes its message. */
RULE(abandoned)
{
    static int landing;
    if (rank == 1) {
        /* <abandoned leak> */
        MPI_Irecv(&landing, 1, MPI_INT, 0, 9, WORLD, requests);
        if (!wrong)
            MPI_Request_free(requests);
    }
    if (rank == 0)
        MPI_Ssend(ints, 1, MPI_INT, 1, 9, WORLD);
}

RULE(unfreed_type)
{
    MPI_Datatype type;
    MPI_Type_contiguous(2, MPI_INT, &type);
    /* <unfreed_type leak> */
    MPI_Type_commit(&type);
    if (!wrong)
        MPI_Type_free(&type);
}

RULE(not_ready)
{
    if (rank == 1 && !wrong)
        MPI_Irecv(ints, 1, MPI_INT, 0, 0, WORLD, requests);
    MPI_Barrier(WORLD);
    if (rank == 0)
        /* <not_ready call-order> */
        MPI_Rsend(ints, 1, MPI_INT, 1, 0, WORLD);
    if (rank == 1 && !wrong)
        wait_for(1);
}

RULE(early_by_luck)
{
    if (rank == 1)
        /* <early_by_luck other> */
        MPI_Irecv(ints, 1, MPI_INT, 0, 0, WORLD, requests);
    /* Strict mode holds every rank in either, but a broadcast tells its root nothing. */
    MPI_Bcast(more, 1, MPI_INT, wrong ? 0 : 1, WORLD);
    if (rank == 0)
        /* <early_by_luck call-order> can start before */
        MPI_Rsend(ints, 1, MPI_INT, 1, 0, WORLD);
    if (rank == 1)
        wait_for(1);
}

RULE(told_by_a_status)
{
    if (rank == 1) {
        MPI_Irecv(ints, 1, MPI_INT, 0, 0, WORLD, requests);
        MPI_Send(NULL, 0, MPI_INT, 0, 1, WORLD);
    }
    if (rank == 0) {
        MPI_Irecv(NULL, 0, MPI_INT, 1, 1, WORLD, requests);
        for (int done = wrong; !done;)
            MPI_Request_get_status(requests[0], &done, IGNORE);
        /* <told_by_a_status call-order> ready send */
        MPI_Rsend(ints, 1, MPI_INT, 1, 0, WORLD);
    }
    if (rank <= 1)
        wait_for(1);
}

RULE(bad_tag)
{
    /* <bad_tag invalid-argument> */
    MPI_Send(ints, 1, MPI_INT, MPI_PROC_NULL, wrong ? -7 : 7, WORLD);
}

RULE(bad_count)
{
    /* <bad_count invalid-argument> */
    MPI_Recv(ints, -wrong, MPI_INT, MPI_PROC_NULL, 0, WORLD, IGNORE);
}

RULE(null_buffer)
{
    /* <null_buffer invalid-argument> */
    MPI_Isend(NULL, wrong, MPI_INT, rank, 0, WORLD, requests);
    MPI_Recv(NULL, 0, MPI_INT, rank, 0, WORLD, IGNORE);
    wait_for(1);
}

RULE(freed_type)
{
    MPI_Datatype type = strided();
    if (wrong)
        MPI_Type_free(&type);
    /* <freed_type invalid-argument> */
    MPI_Send(ints, 1, type, MPI_PROC_NULL, 0, WORLD);
    MPI_Type_free(&type);
}

RULE(across_groups)
{
    MPI_Comm half, both;
    MPI_Comm_split(WORLD, rank > 0, 0, &half);
    MPI_Intercomm_create(half, 0, WORLD, rank == 0, 0, &both);
    MPI_Bcast(ints, 1, MPI_INT, rank == 0 ? MPI_ROOT : 0, both);
    if (rank == 1 && !wrong)
        MPI_Send(ints, 1, MPI_INT, 0, 0, both);
    if (rank == 0)
        /* <across_groups deadlock> */
        MPI_Recv(ints, 1, MPI_INT, MPI_ANY_SOURCE, 0, both, IGNORE);
    MPI_Comm_free(&both);
    MPI_Comm_free(&half);
}

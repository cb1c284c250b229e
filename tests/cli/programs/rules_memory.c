/* The standard's rules for where received data lands, for MPI's own memory, and for small handles.
 */
#include "rules.h"

RULE(gathered_over_each_other)
{
    const int counts[] = {4, 3, 3}, even[] = {0, 3, 6}, backwards[] = {6, 3, 0};
    /* <gathered_over_each_other invalid-argument> a count of 4 at displacement 0, and of 3 at */
    MPI_Gatherv(rank == 0 ? MPI_IN_PLACE : ints, 3, MPI_INT, more, counts, wrong ? even : backwards,
                MPI_INT, 0, WORLD);
}

/* An empty share may start anywhere, and shares that are only sent may overlap. */
RULE(started_over_each_other)
{
    const int counts[] = {2, wrong, 2}, places[] = {0, 1, 2};
    /* <started_over_each_other invalid-argument> in MPI_Iallgatherv, the shares of ranks 0 and 1 */
    MPI_Iallgatherv(ints, counts[rank], MPI_INT, more, counts, places, MPI_INT, WORLD, requests);
    wait_for(1);
    MPI_Scatterv(ints, (int[]){2, 2, 2}, places, MPI_INT, more, 2, MPI_INT, 0, WORLD);
}

RULE(displaced_by_elements)
{
    const int ones[] = {1, 1, 1}, bytes[] = {0, 4, 8}, elements[] = {0, 1, 2};
    const MPI_Datatype types[] = {MPI_INT, MPI_INT, MPI_INT};
    /* <displaced_by_elements invalid-argument> a displacement counts bytes */
    MPI_Alltoallw(ints, ones, bytes, types, more, ones, wrong ? elements : bytes, types, WORLD);
}

/* Columns interleave without touching, unless there are more of them than the row has. */
RULE(columns_wrap_round)
{
    MPI_Datatype column, narrow;
    MPI_Type_vector(4, 1, wrong ? 2 : 3, MPI_INT, &column);
    MPI_Type_create_resized(column, 0, sizeof(int), &narrow);
    MPI_Type_commit(&narrow);
    /* <columns_wrap_round invalid-argument> the shares of ranks 0 and 2 overlap */
    MPI_Allgather(ints, 4, MPI_INT, more, 1, narrow, WORLD);
    MPI_Type_free(&narrow);
    MPI_Type_free(&column);
}

/* The ends of a line have one neighbour, and the other's displacement means nothing. */
RULE(neighbours_over_each_other)
{
    MPI_Comm line;
    const int ones[] = {1, 1};
    const MPI_Aint places[] = {0, rank == 1 && !wrong ? sizeof(int) : 0};
    const MPI_Datatype types[] = {MPI_INT, MPI_INT};
    MPI_Cart_create(WORLD, 1, (int[]){3}, (int[]){0}, 0, &line);
    /* <neighbours_over_each_other invalid-argument> the shares of neighbours 0 and 1 overlap */
    MPI_Neighbor_alltoallw(ints, ones, places, types, more, ones, places, types, line);
    MPI_Comm_free(&line);
}

RULE(type_overlaps_itself)
{
    MPI_Datatype type;
    MPI_Type_vector(2, 3, 2, MPI_INT, &type);
    MPI_Type_commit(&type);
    /* <type_overlaps_itself invalid-argument> would fill byte 8 of its buffer twice */
    MPI_Sendrecv(ints, 1, type, rank, 0, more, wrong ? 1 : 6, wrong ? type : MPI_INT, rank, 0,
                 WORLD, IGNORE);
    MPI_Type_free(&type);
}

RULE(group_kept)
{
    MPI_Group all, first, nobody;
    MPI_Comm_group(WORLD, &all);
    /* <group_kept leak> this group is never given to MPI_Group_free */
    MPI_Group_incl(all, 1, (int[]){0}, &first);
    MPI_Group_difference(all, all, &nobody); /* MPI_GROUP_EMPTY */
    MPI_Group_free(&all);
    if (!wrong)
        MPI_Group_free(&first);
}

RULE(group_obtained_twice)
{
    MPI_Group all, again;
    /* <group_obtained_twice leak> is obtained 2 times, but given to MPI_Group_free only 1 time */
    MPI_Comm_group(WORLD, &all);
    /* <group_obtained_twice other> */
    MPI_Comm_group(WORLD, &again);
    MPI_Group_free(&all);
    if (!wrong)
        MPI_Group_free(&again);
}

static void keep_own(void *other, void *own, int *count, MPI_Datatype *type)
{
    (void)other, (void)own, (void)count, (void)type;
}

RULE(operation_kept)
{
    MPI_Op op;
    /* <operation_kept leak> this operation is never given to MPI_Op_free */
    MPI_Op_create(keep_own, true, &op);
    if (!wrong)
        MPI_Op_free(&op);
}

RULE(info_kept)
{
    MPI_Info info, copy;
    MPI_Info_create(&info);
    /* <info_kept leak> this info object is never given to MPI_Info_free */
    MPI_Info_dup(info, &copy);
    MPI_Info_free(&info);
    if (!wrong)
        MPI_Info_free(&copy);
}

/* The standard's rules for files. */
#include "rules.h"

#define NO_HINTS MPI_INFO_NULL
#define SCRATCH (MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE)

static MPI_File file;

static void open_file(void)
{
    for (int i = 0; i < 64; i++)
        ints[i] = 100 * rank + i;
    MPI_File_open(WORLD, "scratch", SCRATCH, NO_HINTS, &file);
}

static MPI_Offset own_share(int count)
{
    return (MPI_Offset)sizeof(int) * rank * count;
}

RULE(opened_alone)
{
    if (rank == 0) {
        /* <opened_alone collective-mismatch> pass MPI_COMM_SELF */
        MPI_File_open(wrong ? WORLD : MPI_COMM_SELF, "scratch", SCRATCH, NO_HINTS, &file);
        MPI_File_close(&file);
    }
}

RULE(written_together_behind_a_receive)
{
    open_file();
    if (rank == 1 && wrong)
        /* <written_together_behind_a_receive other> */
        MPI_Recv(more, 1, MPI_INT, 0, 0, WORLD, IGNORE);
    /* <written_together_behind_a_receive deadlock> for rank 1 to call MPI_File_write_ordered */
    MPI_File_write_ordered(file, ints, rank != 1, MPI_INT, IGNORE);
    MPI_File_close(&file);
}

RULE(started_together_by_some)
{
    open_file();
    if (rank != 2 || !wrong) {
        /* <started_together_by_some collective-mismatch> gives a count of 0 */
        MPI_File_iwrite_at_all(file, own_share(1), ints, rank != 2, MPI_INT, requests);
        wait_for(1);
    }
    /* <started_together_by_some other> */
    MPI_File_close(&file);
}

RULE(different_modes)
{
    const int mode = rank == 0 || !wrong ? SCRATCH : MPI_MODE_RDONLY;
    /* <different_modes collective-mismatch> different modes: MPI_MODE_RDWR */
    MPI_File_open(WORLD, "scratch", mode, NO_HINTS, &file);
    MPI_File_close(&file);
}

RULE(different_files)
{
    const char *const other = wrong ? "scratch.1" : "./scratch";
    /* <different_files collective-mismatch> together: "scratch" and "scratch.1" */
    MPI_File_open(WORLD, rank == 1 ? other : "scratch", SCRATCH, NO_HINTS, &file);
    MPI_File_close(&file);
}

RULE(different_sizes)
{
    open_file();
    /* <different_sizes collective-mismatch> different sizes: 0 bytes and 16 bytes */
    MPI_File_set_size(file, wrong ? own_share(4) : 48);
    MPI_File_seek_shared(file, 4, MPI_SEEK_SET);
    MPI_File_close(&file);
}

RULE(missing_input)
{
    /* <missing_input file-error> there is no file "missing" */
    const int result = MPI_File_open(WORLD, "missing", MPI_MODE_RDONLY, NO_HINTS, &file);
    MPI_Offset size = 0;
    if (wrong || result == MPI_SUCCESS)
        /* <missing_input other> */
        more[0] = MPI_File_get_size(file, &size);
    MPI_File_close(&file);
    MPI_File_delete("missing", NO_HINTS);
}

RULE(read_only)
{
    MPI_File_open(WORLD, "input", MPI_MODE_CREATE | MPI_MODE_WRONLY, NO_HINTS, &file);
    MPI_File_close(&file);
    /* <read_only other> */
    MPI_File_open(WORLD, "input", MPI_MODE_RDONLY, NO_HINTS, &file);
    if (wrong)
        /* <read_only file-error> was opened with MPI_MODE_RDONLY */
        MPI_File_write(file, ints, 1, MPI_INT, IGNORE);
    else if (MPI_File_write(file, ints, 1, MPI_INT, IGNORE) == MPI_SUCCESS)
        abort();
    MPI_File_sync(file);
    MPI_File_close(&file);
}

static void count_error(MPI_File *handle, int *code, ...)
{
    (void)handle, (void)code;
    more[1]++;
}

RULE(fatal_by_choice)
{
    MPI_Errhandler own;
    MPI_File_create_errhandler(count_error, &own);
    open_file();
    MPI_File_set_errhandler(file, wrong ? MPI_ERRORS_ARE_FATAL : own);
    /* <fatal_by_choice file-error> MPI_File_set_view fails: the data representation */
    MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "natvie", NO_HINTS);
    MPI_File_close(&file);
    MPI_Errhandler_free(&own);
}

RULE(offset_in_elements)
{
    open_file();
    if (!wrong)
        MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "native", NO_HINTS);
    /* <offset_in_elements file-race> ranks 0 and 1 both write bytes 8 to 31 of "scratch" */
    MPI_File_write_at(file, 8 * rank, ints, 8, MPI_INT, IGNORE);
    MPI_File_close(&file);
}

/* A header that is the same on every rank does no harm. */
RULE(pointers_at_the_start)
{
    open_file();
    MPI_File_write(file, "header..", 8, MPI_CHAR, IGNORE);
    if (!wrong)
        MPI_File_seek(file, own_share(2), MPI_SEEK_CUR);
    /* <pointers_at_the_start file-race> ranks 0 and 1 both write bytes 8 to 15 */
    MPI_File_write_all(file, ints, 2, MPI_INT, IGNORE);
    MPI_File_close(&file);
}

/* Columns of a 4 by 6 matrix: rank 2's are dealt out by one type, and the others' by another. */
RULE(views_overlap)
{
    MPI_Datatype part;
    const int sizes[] = {4, 6}, kinds[] = {MPI_DISTRIBUTE_NONE, MPI_DISTRIBUTE_CYCLIC};
    if (rank == 2)
        MPI_Type_create_darray(3, 2, 2, sizes, kinds,
                               (int[]){MPI_DISTRIBUTE_DFLT_DARG, wrong ? 1 : 2}, (int[]){1, 3},
                               MPI_ORDER_C, MPI_INT, &part);
    else
        MPI_Type_create_subarray(2, sizes, (int[]){4, 2}, (int[]){0, 2 * rank}, MPI_ORDER_C,
                                 MPI_INT, &part);
    MPI_Type_commit(&part);
    open_file();
    MPI_File_set_view(file, 16, MPI_INT, part, "native", NO_HINTS);
    MPI_Type_free(&part);
    /* <views_overlap file-race> ranks 1 and 2 both write bytes 24 to 27 */
    MPI_File_iwrite(file, ints, 8, MPI_INT, requests);
    wait_for(1);
    MPI_File_close(&file);
}

RULE(read_while_written)
{
    open_file();
    /* <read_while_written file-race> and nothing orders the two */
    MPI_File_write_at(file, own_share(1), ints, 1, MPI_INT, IGNORE);
    if (!wrong)
        MPI_Barrier(WORLD);
    /* <read_while_written other> */
    MPI_File_read_at(file, 0, more, 3, MPI_INT, IGNORE);
    MPI_File_close(&file);
}

RULE(overwritten_in_turn)
{
    open_file();
    for (int turn = 0; turn < 3; turn++) {
        if (rank == turn)
            /* <overwritten_in_turn file-race> ranks 0 and 1 both write bytes 0 to 3 */
            MPI_File_write_at(file, 0, ints, 1, MPI_INT, IGNORE);
        if (!wrong) {
            MPI_File_sync(file);
            MPI_Barrier(WORLD);
            MPI_File_sync(file);
        }
    }
    MPI_File_set_atomicity(file, true);
    MPI_File_write_at(file, 4, ints, 1, MPI_INT, IGNORE);
    MPI_File_close(&file);
}

RULE(opened_separately)
{
    if (rank > 0 && !wrong)
        MPI_Recv(NULL, 0, MPI_INT, rank - 1, 0, WORLD, IGNORE);
    MPI_File_open(MPI_COMM_SELF, "common", MPI_MODE_CREATE | MPI_MODE_WRONLY, NO_HINTS, &file);
    /* <opened_separately file-race> have opened the file separately */
    MPI_File_write(file, &rank, 1, MPI_INT, IGNORE);
    MPI_File_close(&file);
    if (rank < 2 && !wrong)
        MPI_Send(NULL, 0, MPI_INT, rank + 1, 0, WORLD);
}

RULE(never_closed)
{
    /* <never_closed leak> this file is never given to MPI_File_close */
    MPI_File_open(WORLD, "common", MPI_MODE_CREATE | MPI_MODE_WRONLY, NO_HINTS, &file);
    if (!wrong)
        MPI_File_close(&file);
}

RULE(closed_too_soon)
{
    open_file();
    /* <closed_too_soon other> */
    MPI_File_iwrite_shared(file, ints, 4, MPI_INT, requests);
    if (!wrong)
        wait_for(1);
    /* <closed_too_soon call-order> before a non-blocking access to the file is complete */
    MPI_File_close(&file);
}

RULE(read_too_soon)
{
    open_file();
    MPI_File_write_ordered(file, ints + 1, 1, MPI_INT, IGNORE);
    MPI_Barrier(WORLD);
    /* <read_too_soon other> */
    MPI_File_iread_at(file, 0, more, 3, MPI_INT, requests);
    if (!wrong)
        wait_for(1);
    /* <read_too_soon buffer-in-use> */
    if (more[rank % 2] % 100 != 1)
        abort();
    MPI_File_close(&file);
}

RULE(changed_between_halves)
{
    open_file();
    /* <changed_between_halves buffer-in-use> is changed before the operation is complete */
    MPI_File_write_at_all_begin(file, own_share(2), ints, 2, MPI_INT);
    ints[wrong ? 1 : 2]++;
    /* <changed_between_halves other> */
    MPI_File_write_at_all_end(file, ints, IGNORE);
    MPI_File_close(&file);
}

RULE(never_ended)
{
    open_file();
    /* <never_ended other> */
    MPI_File_read_all_begin(file, more, 0, MPI_INT);
    if (!wrong)
        MPI_File_read_all_end(file, more, IGNORE);
    /* <never_ended call-order> still waits for MPI_File_read_all_end */
    MPI_File_close(&file);
}

RULE(count_in_bytes)
{
    open_file();
    /* <count_in_bytes memory> goes past the end of `more` */
    MPI_File_read_all(file, more, wrong ? sizeof more : 64, MPI_INT, IGNORE);
    MPI_File_close(&file);
}

RULE(negative_offset)
{
    open_file();
    /* <negative_offset invalid-argument> the offset is -4 */
    MPI_File_write_at(file, own_share(1) - (wrong ? 4 : 0), ints, 1, MPI_INT, IGNORE);
    MPI_File_close(&file);
}

RULE(stale_file)
{
    open_file();
    MPI_File copy = file;
    if (wrong)
        /* <stale_file other> */
        MPI_File_close(&file);
    /* <stale_file invalid-argument> this file no longer exists */
    MPI_File_close(&copy);
}

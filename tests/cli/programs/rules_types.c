/* A buffer's C type against its datatype, for two ranks and a checked build. See rules.h. */
#include "rules.h"

#include <complex.h>
#include <stddef.h>
#include <stdint.h>

struct body {
    int id;
    double x, y;
    double scratch;
};

static long counters[4];

static MPI_Datatype struct_of(int count, const int lengths[], const MPI_Aint offsets[],
                              const MPI_Datatype types[], MPI_Aint extent)
{
    MPI_Datatype type, tight;
    MPI_Type_create_struct(count, lengths, offsets, types, &type);
    if (extent != 0) {
        tight = type;
        MPI_Type_create_resized(tight, 0, extent, &type);
        MPI_Type_free(&tight);
    }
    MPI_Type_commit(&type);
    return type;
}

RULE(local)
{
    double area = 0.5, total;
    /* <local type-mismatch> `area` is of type double, but this call passes it as MPI_FLOAT */
    MPI_Reduce(&area, &total, 1, wrong ? MPI_FLOAT : MPI_DOUBLE, MPI_SUM, 0, WORLD);
    size_t size = 1;
    MPI_Bcast(&size, 1, MPI_UNSIGNED_LONG, 0, WORLD);
    MPI_Allreduce(MPI_IN_PLACE, &size, 1, MPI_LONG_LONG, MPI_MAX, WORLD);
    enum {
        RED,
        GREEN
    } colour = GREEN;
    MPI_Bcast(&colour, 1, MPI_INT, 0, WORLD);
    bool flag = true;
    MPI_Allreduce(MPI_IN_PLACE, &flag, 1, MPI_C_BOOL, MPI_LOR, WORLD);
    MPI_Bcast(&flag, 1, MPI_CHAR, 0, WORLD);
    double complex wave = 1;
    MPI_Bcast(&wave, 2, MPI_DOUBLE, 0, WORLD);
    MPI_Bcast(&wave, 1, MPI_C_DOUBLE_COMPLEX, 0, WORLD);
}

RULE(global)
{
    MPI_Win window;
    MPI_Win_create(reals, sizeof reals, 1, MPI_INFO_NULL, WORLD, &window);
    MPI_Win_fence(0, window);
    MPI_Datatype type = wrong ? MPI_INT : MPI_INT64_T;
    /* <global type-mismatch> Use MPI_LONG, */
    MPI_Put(counters + 1, 2, type, 1 - rank, 0, 2, type, window);
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
}

RULE(file)
{
    MPI_File file;
    MPI_File_open(WORLD, "values", MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE,
                  MPI_INFO_NULL, &file);
    /* <file type-mismatch> `reals` has 512 bytes, declared here */
    MPI_File_write_at(file, 16 * rank, reals, 2, wrong ? MPI_FLOAT : MPI_DOUBLE, IGNORE);
    MPI_File_close(&file);
}

RULE(packed)
{
    char packet[16];
    int used = 0, position = 0;
    float ratio = 1;
    MPI_Pack(reals, 1, MPI_DOUBLE, packet, sizeof packet, &used, WORLD);
    MPI_Pack(&ratio, 1, MPI_FLOAT, packet, sizeof packet, &used, WORLD);
    MPI_Bcast(packet, used, MPI_PACKED, 0, WORLD);
    /* <packed type-mismatch> `ratio` is of type float */
    MPI_Unpack(packet, used, &position, wrong ? (void *)&ratio : reals, 1, MPI_DOUBLE, WORLD);
}

RULE(neighbours)
{
    MPI_Comm ring;
    MPI_Cart_create(WORLD, 1, (int[]){2}, (int[]){true}, false, &ring);
    /* <neighbours type-mismatch> `ints` holds values of type int */
    MPI_Neighbor_allgather(counters, 1, MPI_LONG, wrong ? (void *)ints : counters + 2, 1, MPI_LONG,
                           ring);
    MPI_Comm_free(&ring);
}

RULE(variable_length)
{
    float grid[rank + 2][rank + 3];
    memset(grid, 0, sizeof grid);
    /* <variable_length type-mismatch> `grid` holds values of type float */
    MPI_Bcast(grid[1], 3, wrong ? MPI_INT : MPI_FLOAT, 0, WORLD);
}

static void share(void *data, int count, MPI_Datatype type)
{
    /* <heap type-mismatch> `sizes` has 80 bytes, allocated here */
    MPI_Bcast(data, count, type, 0, WORLD);
}

RULE(heap)
{
    size_t *sizes = calloc(10, sizeof *sizes);
    share(sizes + 2, 4, wrong ? MPI_INT : MPI_UINT64_T);
    share(sizes, 10 * sizeof *sizes, MPI_BYTE);
    share(sizes, 10 * sizeof *sizes, MPI_CHAR);
    free(sizes);
}

RULE(carved)
{
    static char arena[64] __attribute__((aligned(8)));
    MPI_Bcast(arena + 8, 4, MPI_DOUBLE, 0, WORLD);
    double *work = calloc(12, sizeof *work);
    MPI_Bcast((int *)(work + 8), 8, MPI_INT, 0, WORLD);
    int *pivots = (int *)(work + 4);
    /* <carved type-mismatch> `pivots` holds values of type int */
    MPI_Bcast(pivots, 2, wrong ? MPI_SHORT : MPI_INT, 0, WORLD);
    free(work);

    void *scratch = malloc(sizeof(double));
    double *real = scratch;
    *real = 0;
    MPI_Bcast(scratch, 2, MPI_INT, 0, WORLD);
    free(scratch);

    struct header {
        int count, kind;
    } *header = calloc(1, sizeof *header + 4 * sizeof(double));
    MPI_Bcast(header + 1, 3, MPI_DOUBLE, 0, WORLD);
    free(header);
    struct {
        int count;
        float values[];
    } *open = calloc(1, sizeof *open + 5 * sizeof(float));
    MPI_Bcast(open->values + 1, 3, MPI_FLOAT, 0, WORLD);
    free(open);
    struct {
        unsigned low : 3, high : 20;
        union {
            int whole;
            float real;
        } value;
    } mixed = {0};
    MPI_Bcast(&mixed, 2, MPI_INT, 0, WORLD);
}

RULE(pair)
{
    struct {
        double value;
        int rank;
    } best[2] = {{1, rank}, {2, rank}};
    /* <pair type-mismatch> the member `value` of `best` is of type double */
    MPI_Allreduce(MPI_IN_PLACE, best, 2, wrong ? MPI_LONG_INT : MPI_DOUBLE_INT, MPI_MINLOC, WORLD);
    int places[2] = {0, rank};
    MPI_Allreduce(MPI_IN_PLACE, places, 1, MPI_2INT, MPI_MINLOC, WORLD);
}

RULE(offsets)
{
    struct body body = {0};
    MPI_Datatype type =
        struct_of(2, (int[]){1, 2}, (MPI_Aint[]){0, wrong ? sizeof(int) : offsetof(struct body, x)},
                  (MPI_Datatype[]){MPI_INT, MPI_DOUBLE}, 0);
    /* <offsets type-mismatch> at byte 4 of a `body` in `body`, which is padding */
    MPI_Bcast(&body, 1, type, 0, WORLD);
    MPI_Type_free(&type);
    MPI_Bcast(&body.x, 3, MPI_DOUBLE, 0, WORLD);
}

RULE(not_resized)
{
    struct body *bodies = calloc(6, sizeof *bodies);
    MPI_Datatype type =
        struct_of(2, (int[]){1, 2}, (MPI_Aint[]){0, offsetof(struct body, x)},
                  (MPI_Datatype[]){MPI_INT, MPI_DOUBLE}, wrong ? 0 : sizeof *bodies);
    /* <not_resized type-mismatch> are 32 bytes apart, but this call's datatype steps by 24 */
    MPI_Recv_init(bodies + 1, 3, type, 1 - rank, 0, WORLD, &requests[0]);
    MPI_Send_init(bodies + 4, 2, type, 1 - rank, 0, WORLD, &requests[1]);
    MPI_Type_free(&type);
    MPI_Startall(2, requests);
    wait_for(2);
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
    free(bodies);
}

RULE(scattered)
{
    int steps = 1;
    double *limit = calloc(1, sizeof *limit);
    MPI_Aint places[3];
    MPI_Get_address(&steps, &places[0]);
    MPI_Get_address(limit, &places[1]);
    MPI_Get_address(counters, &places[2]);
    MPI_Datatype type =
        struct_of(3, (int[]){1, 1, 4}, places,
                  (MPI_Datatype[]){MPI_INT, wrong ? MPI_FLOAT : MPI_DOUBLE, MPI_LONG}, 0);
    /* <scattered type-mismatch> `limit` holds values of type double */
    MPI_Bcast(MPI_BOTTOM, 1, type, 0, WORLD);
    MPI_Type_free(&type);
    free(limit);
}

static void read_steps(long *steps, bool wrong)
{
    /* <address_of_pointer type-mismatch> the address of the pointer `steps` */
    MPI_Bcast(wrong ? (void *)&steps : steps, 1, MPI_LONG, 0, WORLD);
}

RULE(address_of_pointer)
{
    read_steps(counters, wrong);
    uint64_t *remote = NULL;
    MPI_Bcast(&remote, 1, MPI_UINT64_T, 0, WORLD);
    MPI_Bcast(&remote, 1, MPI_AINT, 0, WORLD);
    MPI_Bcast(&remote, sizeof remote, MPI_BYTE, 0, WORLD);
}

RULE(rows)
{
    /* The pointers and the rows share one block. */
    double **matrix = calloc(1, 3 * sizeof *matrix + 9 * sizeof **matrix);
    for (int i = 0; i < 3; i++)
        matrix[i] = (double *)(matrix + 3) + 3 * i;
    MPI_Bcast(&matrix[1][1], 2, MPI_DOUBLE, 0, WORLD);
    /* <rows type-mismatch> `matrix` holds pointers (double *) */
    MPI_Bcast(wrong ? (void *)matrix : matrix[0], 9, MPI_DOUBLE, 0, WORLD);
    free(matrix);
}

RULE(pointer_member)
{
    struct {
        int count;
        double *values;
    } list = {1, reals};
    MPI_Datatype type = struct_of(wrong ? 2 : 1, (int[]){1, 1}, (MPI_Aint[]){0, 8},
                                  (MPI_Datatype[]){MPI_INT, MPI_DOUBLE}, 0);
    /* <pointer_member type-mismatch> the member `values` of `list` is a pointer */
    MPI_Bcast(&list, 1, type, 0, WORLD);
    MPI_Type_free(&type);
    MPI_Bcast(&list, sizeof list, MPI_BYTE, 0, WORLD);
}

RULE(unset_sum)
{
    double sum, total;
    memset(&sum, 0, wrong ? 0 : sizeof sum);
    for (int i = 0; i < 4; i++)
        sum += i;
    /* <unset_sum unset-data> this call reduces `sum`, whose value was never set */
    MPI_Allreduce(&sum, &total, 1, MPI_DOUBLE, MPI_SUM, WORLD);
    uint64_t mask = 0xfefefefefefefefe;
    MPI_Allreduce(MPI_IN_PLACE, &mask, 1, MPI_UINT64_T, MPI_MAX, WORLD);
    memset(more, 0xfe, sizeof more);
    MPI_Allreduce(MPI_IN_PLACE, more, 64, MPI_INT, MPI_MAX, WORLD);
}

RULE(unset_counters)
{
    long *counts = wrong ? malloc(2 * sizeof *counts) : calloc(2, sizeof *counts);
    counts[1] += 1000000;
    /* <unset_counters unset-data> `counts`, which was added to but never set first */
    MPI_Allreduce(MPI_IN_PLACE, counts, 2, MPI_LONG, MPI_SUM, WORLD);
    free(counts);
}

RULE(unset_cells)
{
    int *cells = wrong ? malloc(8 * sizeof *cells) : calloc(8, sizeof *cells);
    for (int i = rank; i < 8; i += 2)
        cells[i] = i;
    /* <unset_cells unset-data> of whose 8 values 4 were never set (the first at index 0) */
    MPI_Reduce(cells, ints, 8, MPI_INT, MPI_SUM, 0, WORLD);
    free(cells);
}

RULE(harmless_cells)
{
    const int count = 200000;
    int *cells = malloc(count / 2 * sizeof *cells);
    memset(cells, 0xfe, count / 2 * sizeof *cells);
    cells = realloc(cells, count * sizeof *cells); // NOLINT(bugprone-suspicious-realloc-usage)
    for (int i = count / 2; i < count; i++)
        if (!wrong || i % 2 == rank || i < 150000)
            cells[i] = i;
    /* <harmless_cells unset-data> of whose 200000 values 25000 were never set */
    MPI_Allreduce(MPI_IN_PLACE, cells, count, MPI_INT, MPI_MAX, WORLD);
    free(cells);
}

RULE(harmless_unset)
{
    double *halo = malloc(16 * sizeof *halo);
    for (int i = 1; i < 7; i++)
        halo[i] = i;
    /* <harmless_unset unset-data> nothing that this call takes from `halo` was ever set */
    MPI_Bcast(wrong ? halo + 8 : halo, 8, MPI_DOUBLE, 0, WORLD);
    if (rank == 1 && halo[wrong ? 9 : 1] > 1e300)
        puts("too large");
    MPI_Bcast(halo + 8, 8, MPI_DOUBLE, 0, WORLD); /* nobody reads this one */
    free(halo);
}

RULE(harmless_struct)
{
    struct body bodies[2] = {{0}};
    /* <harmless_struct type-mismatch> The bytes do arrive */
    MPI_Bcast(bodies, wrong ? 8 : sizeof bodies, wrong ? MPI_DOUBLE : MPI_BYTE, 0, WORLD);
}

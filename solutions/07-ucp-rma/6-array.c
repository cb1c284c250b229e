/*
 * Stage 7.6: a distributed array. One long array of ints is cut into blocks, one on each rank
 * (see `struct array` in lab.h). These two functions move the `count` elements from `first` on,
 * wherever they live. `count` may be 0. The owners take no part.
 *
 * The rule: one operation for each owner of a piece of the range, and no more bytes than the range.
 */
#include "lab.h"
//> begin

/* The start of a range, as far as the end of the block that it begins in. */
struct piece {
    const struct remote *owner;
    uint64_t address;
    int count;
};

static struct piece piece_at(const struct array *array, int first, int count)
{
    const struct remote *owner = &array->parts[first / array->block];
    const int index = first % array->block, room = array->block - index;
    return (struct piece){owner, owner->address + index * sizeof(int), count < room ? count : room};
}
//> end

void array_get(const struct array *array, int first, int count, int *values)
{
    //> begin
    for (int done = 0; done < count;) {
        const struct piece piece = piece_at(array, first + done, count - done);
        const size_t bytes = piece.count * sizeof(int);
        wait_for(array->worker, ucp_get_nbx(piece.owner->endpoint, values + done, bytes,
                                            piece.address, piece.owner->key, NO_OPTIONS));
        done += piece.count;
    }
    //| /* Your code goes here. */
    //> end
}

/* When this returns, the values must have landed. */
void array_put(const struct array *array, int first, int count, const int *values)
{
    //> begin
    for (int done = 0; done < count;) {
        const struct piece piece = piece_at(array, first + done, count - done);
        const size_t bytes = piece.count * sizeof(int);
        wait_for(array->worker, ucp_put_nbx(piece.owner->endpoint, values + done, bytes,
                                            piece.address, piece.owner->key, NO_OPTIONS));
        done += piece.count;
    }
    /* One flush for all the owners, so that their round trips overlap. */
    wait_for(array->worker, ucp_worker_flush_nbx(array->worker, NO_OPTIONS));
    //| /* Your code goes here. */
    //> end
}

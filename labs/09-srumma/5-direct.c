/*
 * Stage 9.5: direct pointers. Return where a piece that another rank owns can be read. Rank r is
 * on node r / job->ranks_per_node, and this rank is job->problem.rank.
 *
 * The rule: within a node, no get and no copy wherever UCP can give a pointer. Between nodes, a
 * get.
 */
#include "lab.h"

const double *reach_piece(const struct job *job, const struct matrix *matrix, struct piece piece,
                          double *room)
{
    return get_piece(job, matrix, piece, room);
}

/* For every judge of this lab: rules on who talks to whom in a grid, and how much. */
#include <ranklab/judge.h>
#include <stdlib.h>
#include <string.h>

struct shape {
    int rows, columns;
};

enum line {
    ROW,
    COLUMN,
    PILLAR,
    LINES,
    NO_LINE = LINES,
};

static const char *const line_names[LINES] = {"row", "column", "pillar"};

static inline struct shape regular_shape(const rl_case *c, int dimensions)
{
    int side = 1;
    while (side * side * (dimensions == 3 ? side : 1) < c->ranks)
        side++;
    return (struct shape){side, side};
}

static inline void tell_shape(rl_case *c, struct shape shape)
{
    rl_tell_all(c, "rows", shape.rows);
    rl_tell_all(c, "columns", shape.columns);
}

/* A rank's number in its row, column or pillar. */
static inline int place_in(struct shape shape, int rank, enum line line)
{
    const int places[LINES] = {rank % shape.columns, rank / shape.columns % shape.rows,
                               rank / (shape.columns * shape.rows)};
    return places[line];
}

/* The rank `by` places further on in a row or a column, going round at the end. */
static inline int along(struct shape shape, int rank, enum line line, int by)
{
    const int length = line == ROW ? shape.columns : shape.rows, own = place_in(shape, rank, line);
    return rank + ((own + length + by % length) % length - own) * (line == ROW ? 1 : shape.columns);
}

/* For two different ranks. */
static inline enum line line_between(struct shape shape, int rank, int other)
{
    enum line found = NO_LINE;
    for (enum line line = ROW; line < LINES; line++) {
        if (place_in(shape, rank, line) == place_in(shape, other, line))
            continue;
        if (found != NO_LINE)
            return NO_LINE;
        found = line;
    }
    return found;
}

static inline bool takes_part(const rl_case *c, int rank, const rl_step *collective)
{
    for (const rl_step *step = rl_steps(c, rank); step->kind != RL_STEP_END; step++)
        if (step->kind == RL_STEP_COLLECTIVE && step->channel == collective->channel)
            return true;
    return false;
}

struct movement {
    enum line line;
    double bytes; /* that must cross from one rank to another */
};

/* A collective is charged what the best way of doing it with messages would send. */
static inline struct movement collective_movement(const rl_case *c, struct shape shape,
                                                  const rl_step *step)
{
    enum line line = NO_LINE;
    double others = 0;
    for (int rank = 0; rank < c->ranks; rank++) {
        if (rank == step->rank || !takes_part(c, rank, step))
            continue;
        const enum line between = line_between(shape, step->rank, rank);
        line = others++ == 0 || between == line ? between : NO_LINE;
    }
    const bool copies =
        strstr(step->name, "cast") != NULL || strstr(step->name, "llgather") != NULL;
    const double passes = strstr(step->name, "llreduce") != NULL ? 2 : 1;
    return (struct movement){line,
                             (double)step->bytes * others * (copies ? 1 : passes / (others + 1))};
}

static inline struct movement movement_of(const rl_case *c, struct shape shape, const rl_step *step)
{
    if (step->kind == RL_STEP_SEND && step->peer != step->rank)
        return (struct movement){line_between(shape, step->rank, step->peer), (double)step->bytes};
    if (step->kind == RL_STEP_COLLECTIVE && !step->manages && step->bytes > 0)
        return collective_movement(c, shape, step);
    return (struct movement){NO_LINE, 0};
}

static inline void require_lines(rl_case *c, struct shape shape, const char *advice)
{
    const char *lines =
        shape.rows * shape.columns < c->ranks ? "row, column or pillar" : "row or column";
    rl_forbid_one_sided(c, "This lab is about messages. Lab 9 does the same job with get.");
    RL_EACH_STEP(c, step)
    {
        const struct movement movement = movement_of(c, shape, step);
        if (movement.bytes == 0 || movement.line != NO_LINE)
            continue;
        if (step->kind == RL_STEP_SEND)
            rl_reject(c, RL_WRONG_TRAFFIC, step, advice,
                      "rank %d sends to rank %d, which is not in its %s", step->rank, step->peer,
                      lines);
        else
            rl_reject(c, RL_WRONG_TRAFFIC, step, advice, "this %s is among more ranks than one %s",
                      step->name, lines);
    }
}

/* Holds the words that all ranks together move along one kind of line. */
static inline void limit_words(rl_case *c, struct shape shape, enum line line, int most,
                               const char *advice)
{
    const rl_step *heaviest = NULL;
    double words = 0, record = 0;
    RL_EACH_STEP(c, step)
    {
        const struct movement movement = movement_of(c, shape, step);
        if (movement.line != line)
            continue;
        words += movement.bytes / sizeof(double);
        if (movement.bytes >= record) {
            record = movement.bytes;
            heaviest = step;
        }
    }
    if (words > most + 0.5)
        rl_reject(c, RL_WRONG_TRAFFIC, heaviest, advice,
                  "the ranks move %.0f doubles along the %ss, and this stage allows %d", words,
                  line_names[line], most);
}

/* From its first product on, all that a rank sends along such a line goes to one neighbour. */
static inline void require_rolling(rl_case *c, struct shape shape, enum line line,
                                   const char *advice)
{
    for (int rank = 0; rank < c->ranks; rank++) {
        const rl_step *step = rl_first_step(c, rank, RL_STEP_MARK, "multiply_add");
        for (int chosen = -1; step != NULL && step->kind != RL_STEP_END; step++) {
            const struct movement movement = movement_of(c, shape, step);
            if (movement.line != line || movement.bytes == 0 || step->kind != RL_STEP_SEND)
                continue;
            if (chosen < 0 && (step->peer == along(shape, rank, line, -1) ||
                               step->peer == along(shape, rank, line, 1)))
                chosen = step->peer;
            if (step->peer != chosen)
                rl_reject(c, RL_WRONG_TRAFFIC, step, advice,
                          "once it has begun to multiply, rank %d should pass blocks along its %s "
                          "to one neighbour only, but here it sends to rank %d",
                          rank, line_names[line], step->peer);
        }
    }
}

static inline void forbid_collectives_along(rl_case *c, struct shape shape, enum line line,
                                            const char *advice)
{
    RL_EACH_STEP(c, step)
    if (step->kind == RL_STEP_COLLECTIVE && movement_of(c, shape, step).line == line)
        rl_reject(c, RL_WRONG_TRAFFIC, step, advice,
                  "%s moves data along a whole %s at once, where this algorithm passes it from "
                  "neighbour to neighbour",
                  step->name, line_names[line]);
}

static inline void require_products(rl_case *c)
{
    for (int rank = 0; rank < c->ranks; rank++)
        if (rl_first_step(c, rank, RL_STEP_MARK, "multiply_add") == NULL)
            rl_reject(c, RL_WRONG_TRAFFIC, NULL,
                      "Every rank has a share of the arithmetic. Use the supplied function for it: "
                      "its call is how the check sees when you compute.",
                      "rank %d never calls multiply_add", rank);
}

enum spreading {
    ROLLED,   /* a rank hands on what it was handed */
    BROADCAST /* an owner may send early, so long as the others receive late */
};

static inline bool starts_to_move(const rl_case *c, struct shape shape, const rl_step *step,
                                  enum line line, enum spreading spreading)
{
    if (step->kind == RL_STEP_RECV && spreading == BROADCAST)
        return step->peer < 0 || line_between(shape, step->rank, step->peer) == line;
    return movement_of(c, shape, step).line == line;
}

/*
 * Refuses an answer that collects all of a line's blocks before it multiplies. Among fewer than
 * three ranks, fetching one block ahead would look the same.
 */
static inline void require_steps(rl_case *c, struct shape shape, enum line line,
                                 enum spreading spreading)
{
    if ((line == ROW ? shape.columns : shape.rows) < 3)
        return;
    for (int rank = 0; rank < c->ranks; rank++) {
        const rl_step *step = rl_first_step(c, rank, RL_STEP_MARK, "multiply_add");
        for (; step != NULL && step->kind != RL_STEP_END; step++)
            if (starts_to_move(c, shape, step, line, spreading))
                return;
    }
    rl_reject(c, RL_WRONG_TRAFFIC, rl_first_step(c, 0, RL_STEP_MARK, "multiply_add"),
              "The result is right, but a rank that collects all that it needs must have room "
              "for it all, and large matrices would not fit. Multiply each part as it comes, and "
              "let the next one take its place.",
              "all that moves along a %s is sent before the first product",
              shape.rows == 1 ? "ring" : line_names[line]);
}

static inline void limit_sends(rl_case *c, struct shape shape, int rank, enum line line, int most)
{
    double words = 0;
    for (const rl_step *step = rl_steps(c, rank); step->kind != RL_STEP_END; step++) {
        const struct movement movement = movement_of(c, shape, step);
        words += movement.line == line ? movement.bytes / sizeof(double) : 0;
        if (words > most)
            rl_reject(c, RL_WRONG_TRAFFIC, step,
                      "The result is right, but a block need travel only once for the skew, "
                      "straight to its place, and once after each product.",
                      "rank %d sends more than %d doubles along its %s", rank, most,
                      line_names[line]);
    }
}

/* Cannon's rule, in each layer. A spare shift after the last product is let pass. */
static inline void require_cannon(rl_case *c, struct shape shape, int block_words)
{
    const int q = shape.rows;
    const char *advice = "The result is right, but the point of the skew is that afterwards the "
                         "block that a rank needs next is always at the same neighbour.";
    require_products(c);
    for (enum line line = ROW; line <= COLUMN; line++) {
        forbid_collectives_along(c, shape, line, advice);
        require_rolling(c, shape, line, advice);
        for (int rank = 0; rank < c->ranks; rank++)
            limit_sends(c, shape, rank, line, (q + 1) * block_words);
        require_steps(c, shape, line, ROLLED);
    }
    for (int rank = 0; q > 1 && rank < c->ranks; rank++) {
        for (enum line line = ROW; line <= COLUMN; line++) {
            const int skew = place_in(shape, rank, line == ROW ? COLUMN : ROW);
            const uint64_t bytes = block_words * sizeof(double);
            rl_expect_bytes(c, rank, along(shape, rank, line, -skew), skew > 0 ? bytes : 0);
            rl_expect_bytes(c, rank, along(shape, rank, line, -1), (q - 1) * bytes);
        }
    }
}

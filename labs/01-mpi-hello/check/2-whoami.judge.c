#include <ranklab/judge.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

/* Open MPI may or may not cut the domain off the host's name. */
static bool is_expected(const char *line, const char *expected)
{
    const size_t length = strlen(expected);
    return strncasecmp(line, expected, length) == 0 && strchr(". \r\n", line[length]) != NULL;
}

/* Other lines are let through, since a student may print anything while debugging. */
static void require_one_line(rl_case *c, int rank, const char *expected)
{
    int answers = 0;
    const char *found = NULL;
    for (const char *line = rl_output(c, rank); *line != '\0';
         line += strcspn(line, "\n"), line += *line == '\n') {
        const char *on = strstr(line, " on ");
        answers += strncasecmp(line, "rank ", strlen("rank ")) == 0 && on != NULL &&
                   on < line + strcspn(line, "\n");
        if (is_expected(line, expected))
            found = line;
    }
    if (found == NULL)
        rl_reject(c, RL_WRONG_RESULT, NULL, NULL, "rank %d should print the line \"%s\"", rank,
                  expected);
    else if (answers > 1)
        rl_reject(c, RL_WRONG_RESULT, NULL,
                  "No loop is needed. Every rank runs the whole program, so each prints only its "
                  "own line.",
                  "rank %d prints %d such lines, not one", rank, answers);
    else if (strchr(found, '\n') == NULL)
        rl_reject(c, RL_WRONG_RESULT, NULL, "Under mpirun, the ranks' lines would run together.",
                  "rank %d does not end its line with \\n", rank);
}

static void require_call(rl_case *c, int rank, const char *name)
{
    if (rl_first_step(c, rank, RL_STEP_CALL, name) == NULL)
        rl_reject(c, RL_WRONG_RESULT, NULL, "The line has to come from what MPI tells each rank.",
                  "rank %d never calls %s", rank, name);
}

void rl_judge_assess(rl_case *c)
{
    for (int rank = 0; rank < c->ranks; rank++) {
        const char *host = rl_host_of(c, rank);
        char expected[320];
        snprintf(expected, sizeof expected, "rank %d of %d on %.*s", rank, c->ranks,
                 (int)strcspn(host, "."), host);
        require_one_line(c, rank, expected);
        require_call(c, rank, "MPI_Comm_rank");
        require_call(c, rank, "MPI_Comm_size");
    }
}

#include <ranklab/judge.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

/* Open MPI may or may not cut the domain off the host's name. */
static bool has_line(const char *output, const char *expected)
{
    const size_t length = strlen(expected);
    for (const char *line = output; *line != '\0';
         line += strcspn(line, "\n"), line += *line == '\n')
        if (strncasecmp(line, expected, length) == 0 && strchr(". \r\n", line[length]) != NULL)
            return true;
    return false;
}

static void require_call(rl_case *c, int rank, const char *name)
{
    if (rl_first_step(c, rank, RL_STEP_CALL, name) == NULL)
        rl_reject(c, RL_WRONG_RESULT, NULL, "The line has to come from what MPI tells each rank.",
                  "rank %d never calls %s", rank, name);
}

void rl_judge_assess(rl_case *c)
{
    char host[256] = "";
    gethostname(host, sizeof host - 1);
    host[strcspn(host, ".")] = '\0';
    for (int rank = 0; rank < c->ranks; rank++) {
        char expected[320];
        snprintf(expected, sizeof expected, "rank %d of %d on %s", rank, c->ranks, host);
        if (!has_line(rl_output(c, rank), expected))
            rl_reject(c, RL_WRONG_RESULT, NULL, NULL, "rank %d should print the line \"%s\"", rank,
                      expected);
        require_call(c, rank, "MPI_Comm_rank");
        require_call(c, rank, "MPI_Comm_size");
    }
}

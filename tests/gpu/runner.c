/*
 * Linked with one stage's judge: runs that stage on the GPU and judges what comes back.
 *
 *     JUDGE SCRATCH-FOLDER SEED "SIZE..." COMMAND [ARG]...
 */
#include "judge/case.h"

#include <err.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* A judge defines either or both. One with nothing to prepare judges a whole program's output. */
#pragma weak rl_judge_prepare
#pragma weak rl_judge_assess

enum {
    MAX_CASES = 32,
    SECONDS_ALLOWED = 120
};

struct trial {
    const char *folder;
    rl_case *cases[MAX_CASES];
    int count;
};

static FILE *open_in(const struct trial *trial, const char *pattern, const char *mode)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, pattern, trial->folder, 0);
    FILE *file = fopen(path, mode);
    if (file == NULL)
        err(EXIT_FAILURE, "%s", path);
    return file;
}

static void prepare_cases(struct trial *trial, uint64_t seed, char *sizes)
{
    FILE *inputs = open_in(trial, RL_INPUT_PATH, "we");
    for (char *size = strtok(sizes, " ,"); size != NULL; size = strtok(NULL, " ,")) {
        if (trial->count == MAX_CASES)
            errx(EXIT_FAILURE, "there are more than %d sizes", MAX_CASES);
        rl_case *c = trial->cases[trial->count++] = rl_case_new(seed, 1, atoi(size));
        c->untraced = true;
        if (rl_judge_prepare != NULL)
            rl_judge_prepare(c);
        if (rl_case_write_inputs(c, 0, inputs) != RL_OK)
            err(EXIT_FAILURE, "cannot write the inputs");
    }
    if (fclose(inputs) != 0 || trial->count == 0)
        errx(EXIT_FAILURE, "there are no inputs");
}

/* Returns the command's wait status. */
static int run(const struct trial *trial, char **command, FILE *output)
{
    const pid_t child = fork();
    if (child == 0) {
        dup2(fileno(output), STDOUT_FILENO);
        setenv(RL_ENV_CASES, trial->folder, true);
        alarm(SECONDS_ALLOWED); /* outlives the exec, and ends an endless kernel */
        execvp(command[0], command);
        err(EXIT_FAILURE, "%s", command[0]);
    }
    int status;
    if (child < 0 || waitpid(child, &status, 0) < 0)
        err(EXIT_FAILURE, "cannot run %s", command[0]);
    return status;
}

static char *whole_text(FILE *file)
{
    fseek(file, 0, SEEK_END);
    const size_t length = (size_t)ftell(file);
    rewind(file);
    char *text = calloc(length + 1, 1);
    if (text == NULL || fread(text, 1, length, file) != length)
        err(EXIT_FAILURE, "cannot read the output");
    return text;
}

static void judge_cases(const struct trial *trial, FILE *answers, char *output)
{
    for (int i = 0; i < trial->count; i++) {
        rl_case *c = trial->cases[i];
        struct rl_case_rank *rank = &c->file->ranks[0];
        const char *description = c->file->description != NULL ? c->file->description : "output";
        rank->output = output != NULL ? strsep(&output, RL_CASE_SEPARATOR) : "";
        if (rl_judge_prepare != NULL && rl_bundle_read(&rank->answers, answers) != RL_OK)
            errx(EXIT_FAILURE, "%s: the program ends before the work is done", description);
        rl_case_judge(c, rl_judge_assess);
        const struct rl_rejection *rejection = &c->file->rejection;
        if (rejection->message != NULL)
            errx(EXIT_FAILURE, "%s (%s): %s\n%s", rl_flaw_name(rejection->flaw), description,
                 rejection->message, rejection->detail != NULL ? rejection->detail : "");
        rl_case_free(c);
    }
}

int main(int argc, char **argv)
{
    if (argc < 5)
        errx(2, "usage: SCRATCH-FOLDER SEED \"SIZE...\" COMMAND [ARG]...");
    if (rl_judge_prepare == NULL && rl_judge_assess == NULL)
        errx(2, "this judge judges nothing");
    struct trial trial = {.folder = argv[1]};
    prepare_cases(&trial, strtoull(argv[2], NULL, 10), argv[3]);

    /* Emptied now, so that an earlier stage's answers cannot be taken for this one's. */
    FILE *answers = open_in(&trial, RL_ANSWER_PATH, "w+e");
    FILE *output = open_in(&trial, "%s/output.%d", "w+e");
    const int status = run(&trial, argv + 4, output);
    char *text = whole_text(output);
    if (WIFSIGNALED(status))
        errx(EXIT_FAILURE, "the program is killed: %s\n%s", strsignal(WTERMSIG(status)), text);
    if (WEXITSTATUS(status) != 0)
        errx(EXIT_FAILURE, "the program exits with status %d\n%s", WEXITSTATUS(status), text);
    judge_cases(&trial, answers, text);
    free(text);
    return EXIT_SUCCESS;
}

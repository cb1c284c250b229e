/*
 * Linked with one stage's judge: runs that stage on the GPU and judges what comes back.
 *
 *     JUDGE SCRATCH-FOLDER SEED RANKS "SIZE..." COMMAND [ARG]...
 */
#include "judge/case.h"

#include <err.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* A judge defines either or both. One with nothing to prepare judges a whole program's output. */
#pragma weak rl_judge_prepare
#pragma weak rl_judge_assess

enum {
    MAX_CASES = 32,
    MAX_RANKS = 8,
    SECONDS_ALLOWED = 120
};

struct trial {
    const char *folder;
    int ranks;
    rl_case *cases[MAX_CASES];
    int count;
};

static FILE *open_in(const struct trial *trial, const char *pattern, int rank, const char *mode)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, pattern, trial->folder, rank);
    FILE *file = fopen(path, mode);
    if (file == NULL)
        err(EXIT_FAILURE, "%s", path);
    return file;
}

static void prepare_cases(struct trial *trial, uint64_t seed, char *sizes)
{
    for (char *size = strtok(sizes, " ,"); size != NULL; size = strtok(NULL, " ,")) {
        if (trial->count == MAX_CASES)
            errx(EXIT_FAILURE, "there are more than %d sizes", MAX_CASES);
        rl_case *c = trial->cases[trial->count++] = rl_case_new(seed, trial->ranks, atoi(size));
        c->untraced = true;
        if (rl_judge_prepare != NULL)
            rl_judge_prepare(c);
    }
    if (trial->count == 0)
        errx(EXIT_FAILURE, "there are no inputs");
}

static void hand_out(const struct trial *trial, int rank)
{
    FILE *inputs = open_in(trial, RL_INPUT_PATH, rank, "we");
    for (int i = 0; i < trial->count; i++)
        if (rl_case_write_inputs(trial->cases[i], rank, inputs) != RL_OK)
            err(EXIT_FAILURE, "cannot write the inputs");
    if (fclose(inputs) != 0)
        err(EXIT_FAILURE, "cannot write the inputs");
}

static void set_number(const char *variable, int value)
{
    char text[16];
    snprintf(text, sizeof text, "%d", value);
    setenv(variable, text, true);
}

static pid_t start_rank(const struct trial *trial, int rank, char **command, FILE *output)
{
    const pid_t child = fork();
    if (child < 0)
        err(EXIT_FAILURE, "cannot run %s", command[0]);
    if (child > 0)
        return child;
    dup2(fileno(output), STDOUT_FILENO);
    setenv(RL_ENV_CASES, trial->folder, true);
    set_number("RANKLAB_RANK", rank);
    set_number("RANKLAB_RANKS", trial->ranks);
    alarm(SECONDS_ALLOWED); /* outlives the exec, and ends an endless kernel */
    execvp(command[0], command);
    err(EXIT_FAILURE, "%s", command[0]);
}

/* Returns the first wait status that is a failure. The other ranks would wait for that one. */
static int run(const struct trial *trial, char **command, FILE *output)
{
    pid_t children[MAX_RANKS];
    for (int rank = 0; rank < trial->ranks; rank++)
        children[rank] = start_rank(trial, rank, command, output);
    int first_failure = 0, status;
    for (pid_t ended; (ended = wait(&status)) > 0;) {
        first_failure = first_failure != 0 ? first_failure : status;
        for (int rank = 0; rank < trial->ranks; rank++) {
            children[rank] = children[rank] == ended ? 0 : children[rank];
            if (first_failure != 0 && children[rank] != 0)
                kill(children[rank], SIGKILL);
        }
    }
    return first_failure;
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

static void judge_cases(const struct trial *trial, FILE *answers[], char *output)
{
    for (int i = 0; i < trial->count; i++) {
        rl_case *c = trial->cases[i];
        const char *description = c->file->description != NULL ? c->file->description : "output";
        c->file->ranks[0].output = output != NULL ? strsep(&output, RL_CASE_SEPARATOR) : "";
        for (int rank = 0; rl_judge_prepare != NULL && rank < trial->ranks; rank++)
            if (rl_bundle_read(&c->file->ranks[rank].answers, answers[rank]) != RL_OK)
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
    if (argc < 6)
        errx(2, "usage: SCRATCH-FOLDER SEED RANKS \"SIZE...\" COMMAND [ARG]...");
    if (rl_judge_prepare == NULL && rl_judge_assess == NULL)
        errx(2, "this judge judges nothing");
    struct trial trial = {.folder = argv[1], .ranks = atoi(argv[3])};
    if (trial.ranks < 1 || trial.ranks > MAX_RANKS)
        errx(2, "there must be from 1 to %d ranks", MAX_RANKS);
    prepare_cases(&trial, strtoull(argv[2], NULL, 10), argv[4]);

    FILE *answers[MAX_RANKS];
    for (int rank = 0; rank < trial.ranks; rank++) {
        hand_out(&trial, rank);
        answers[rank] = open_in(&trial, RL_ANSWER_PATH, rank, "w+e");
    }
    FILE *output = open_in(&trial, "%s/output.%d", 0, "w+e");
    const int status = run(&trial, argv + 5, output);
    char *text = whole_text(output);
    if (WIFSIGNALED(status))
        errx(EXIT_FAILURE, "the program is killed: %s\n%s", strsignal(WTERMSIG(status)), text);
    if (WEXITSTATUS(status) != 0)
        errx(EXIT_FAILURE, "the program exits with status %d\n%s", WEXITSTATUS(status), text);
    judge_cases(&trial, answers, text);
    free(text);
    return EXIT_SUCCESS;
}

/*
 * ranklab-rank: what mpirun starts in place of each rank. It runs the program
 * under the probe, with its output going to the collector, and writes down how it ended.
 */
#include "trace/block.h"
#include "trace/stamps.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    EXIT_CANNOT_START = 127,
    /*
     * Docker keeps addresses random. With vm.mmap_rnd_bits at 32, an older ThreadSanitizer then
     * finds the libraries where it wants them in one start of eleven, and ends the others before
     * any of the program's code has run.
     */
    DETECTOR_TRIES = 300
};

__attribute__((noreturn)) static void fail(const char *what)
{
    fprintf(stderr, "ranklab: %s: %s\n", what, strerror(errno));
    _exit(EXIT_CANNOT_START);
}

static void redirect(const char *directory, int rank, enum rl_stream stream, int descriptor)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, RL_PIPE_PATH, directory, (int)stream, rank);
    const int pipe = open(path, O_WRONLY);
    if (pipe < 0 || dup2(pipe, descriptor) < 0)
        fail(path);
    close(pipe);
}

__attribute__((noreturn)) static void become(const char *program, char **command,
                                             const char *directory, int rank)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    /* Older AddressSanitizers crash at random under newer kernels' wider address randomisation. */
    personality(ADDR_NO_RANDOMIZE);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    redirect(directory, rank, RL_STDOUT, STDOUT_FILENO);
    redirect(directory, rank, RL_STDERR, STDERR_FILENO);
    const char *preload = getenv(RL_ENV_PRELOAD);
    if (preload != NULL)
        setenv("LD_PRELOAD", preload, 1);
    execvp(program, command);
    fail(program);
}

static const char *word(int index)
{
    char name[32];
    snprintf(name, sizeof name, RL_ENV_WORD, index);
    return getenv(name);
}

static char **read_command(void)
{
    int count = 0;
    while (word(count) != NULL)
        count++;
    char **command = calloc((size_t)count + 1, sizeof *command);
    if (command == NULL)
        fail("calloc");
    for (int i = 0; i < count; i++)
        command[i] = (char *)word(i);
    return command;
}

static int run_program(char **command, const char *directory, struct rl_block *block, int rank)
{
    const pid_t child = fork();
    if (child < 0)
        fail("fork");
    if (child == 0)
        become(command[0], command, directory, rank);
    block->pid = child;
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

__attribute__((noreturn)) static void oversee(char **command, const char *directory, int rank)
{
    char rank_text[16];
    snprintf(rank_text, sizeof rank_text, "%d", rank);
    setenv(RL_ENV_RANK, rank_text, 1);
    struct rl_block *block = rl_block_map(directory, rank, false);
    if (block == NULL)
        fail(directory);

    prctl(PR_SET_PDEATHSIG, SIGKILL);
    rl_block_pass(block, RL_HELD_IN_SHIM);
    rl_stamp(RL_STAMP_PROCESS_BEGINS);
    int status, tries = getenv(RL_ENV_COPIES) != NULL ? DETECTOR_TRIES : 1;
    do
        status = run_program(command, directory, block, rank);
    while (--tries > 0 && block->tables.state.flags == 0);
    rl_stamp(RL_STAMP_PROCESS_ENDS);
    block->wait_status = status;
    block->exited = true;

    /* If mpirun saw this rank go, it would kill the others and blur who failed first. */
    for (;;)
        pause();
}

/* MPI knows nothing of them, so the hosts' world is their own and outlives a switch. */
static void start_switches(char *program, const char *directory)
{
    struct rl_block *block = rl_block_map(directory, 0, false);
    if (block == NULL)
        fail(directory);
    const struct rl_block_setup setup = block->setup;
    rl_block_unmap(block);
    for (int number = setup.world; number < setup.ranks; number++) {
        const pid_t child = fork();
        if (child < 0)
            fail("fork");
        if (child == 0)
            oversee((char *[]){program, NULL}, directory, number);
    }
}

int main(void)
{
    const char *directory = getenv(RL_ENV_SHARED);
    const char *rank_text = getenv("PMIX_RANK");
    char **command = read_command();
    if (command[0] == NULL || directory == NULL || rank_text == NULL) {
        fputs("ranklab-rank is a part of `ranklab run` and cannot be used alone.\n", stderr);
        return 2;
    }
    const int rank = (int)strtol(rank_text, NULL, 10);
    char *switch_program = getenv(RL_ENV_SWITCH);
    if (rank == 0 && switch_program != NULL)
        start_switches(switch_program, directory);
    oversee(command, directory, rank);
}

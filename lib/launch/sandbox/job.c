#include "sandbox/job.h"

#include "base/clock.h"
#include "sandbox/network.h"
#include "sandbox/process_tree.h"
#include "sandbox/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHECK_INTERVAL (100 * RL_MILLISECOND)
/* On a machine with thousands of processes, counting takes at most one part in this many. */
enum {
    CHECK_SHARE = 40
};
enum {
    THREADS_PER_PROCESS = 16 /* on average, in a sandbox */
};

volatile sig_atomic_t rl_interrupted;

bool rl_check_interrupt(GError **error)
{
    return !rl_interrupted || rl_fail(error, RL_EXIT_INTERRUPTED, "interrupted");
}

uint64_t rl_half_of_memory(void)
{
    return (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE) / 2;
}

G_GNUC_NORETURN static void exec_command(char **command, char **environment)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    for (int number = 1; number < SIGRTMIN; number++)
        signal(number, SIG_DFL);
    execvpe(command[0], command, environment);
    dprintf(STDERR_FILENO, "cannot start %s: %s\n", command[0], g_strerror(errno));
    _exit(127);
}

/* mpirun will not read a terminal from the background, but it will read a pipe. */
static int relay_input(const char *copy)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) < 0)
        return -1;
    if (fork() == 0) {
        /* tee writes to its output first, so the copy has all that the job has seen. */
        dup2(open(copy != NULL ? copy : "/dev/null", O_WRONLY | O_CREAT | O_CLOEXEC, 0600),
             STDOUT_FILENO);
        dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO);
        exec_command((char *[]){"tee", g_strdup_printf("/proc/self/fd/%d", dup(ends[1])), NULL},
                     environ);
    }
    close(ends[1]);
    return ends[0];
}

static pid_t spawn(const struct rl_job_spec *spec, bool in_foreground)
{
    int input = STDIN_FILENO;
    if (spec->input != NULL)
        input = open(spec->input, O_RDONLY | O_CREAT | O_CLOEXEC, 0600);
    else if (!spec->reads_input || (isatty(input) && !in_foreground))
        input = open("/dev/null", O_RDONLY | O_CLOEXEC);
    else if (isatty(input) || spec->input_copy != NULL)
        input = relay_input(spec->input_copy);
    const pid_t child = fork();
    if (child != 0)
        return child;
    const int log = open(spec->log, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    dup2(input, STDIN_FILENO);
    dup2(log, STDOUT_FILENO);
    dup2(log, STDERR_FILENO);
    if ((spec->folder != NULL && chdir(spec->folder) != 0) ||
        (spec->confinement != NULL && !rl_sandbox_enter())) {
        dprintf(STDERR_FILENO, "cannot set up %s: %s\n", spec->command[0], g_strerror(errno));
        _exit(127);
    }
    exec_command(spec->command, spec->environment);
}

static bool reap(int exits, pid_t command, int *wait_status)
{
    struct signalfd_siginfo unused;
    while (read(exits, &unused, sizeof unused) > 0)
        continue;
    for (pid_t pid; (pid = waitpid(-1, wait_status, WNOHANG)) > 0;)
        if (pid == command)
            return true;
    return false;
}

/* RL_JOB_EXITED stands for no limit passed. */
static enum rl_job_end check_limits(const struct rl_job_spec *spec)
{
    const bool contained = spec->confinement != NULL;
    const struct rl_usage usage = rl_process_tree_usage(contained);
    if (usage.processes > spec->processes ||
        (contained && usage.threads > THREADS_PER_PROCESS * spec->processes))
        return RL_JOB_TOO_MANY_PROCESSES;
    if (usage.memory > spec->memory && rl_process_tree_distinct_memory() > spec->memory)
        return RL_JOB_OUT_OF_MEMORY;
    return contained && rl_sandbox_is_overfull(spec->confinement, usage.unnamed_files)
               ? RL_JOB_OUT_OF_DISK
               : RL_JOB_EXITED;
}

static struct rl_job_outcome watch(const struct rl_job_spec *spec, pid_t command, int line,
                                   int exits)
{
    const uint64_t start = rl_now();
    uint64_t next_check = start + CHECK_INTERVAL;
    for (;;) {
        struct pollfd events[] = {{.fd = line, .events = POLLIN}, {.fd = exits, .events = POLLIN}};
        poll(events, G_N_ELEMENTS(events), (int)(CHECK_INTERVAL / RL_MILLISECOND));
        int status = 0;
        if (reap(exits, command, &status))
            return (struct rl_job_outcome){RL_JOB_EXITED, status};
        if (events[0].revents != 0)
            return (struct rl_job_outcome){RL_JOB_STOPPED, 0};
        const uint64_t now = rl_now();
        if (spec->seconds > 0 && (double)(now - start) > spec->seconds * RL_SECOND)
            return (struct rl_job_outcome){RL_JOB_OUT_OF_TIME, 0};
        if (now < next_check)
            continue;
        const clock_t before = clock();
        const enum rl_job_end excess = check_limits(spec);
        if (excess != RL_JOB_EXITED)
            return (struct rl_job_outcome){excess, 0};
        const uint64_t cost = (uint64_t)(clock() - before) * (RL_SECOND / CLOCKS_PER_SEC);
        const uint64_t longest = 4 * CHECK_INTERVAL * MAX(spec->slowdown, 1);
        next_check = now + CLAMP(cost * CHECK_SHARE, CHECK_INTERVAL, longest);
    }
}

G_GNUC_NORETURN static void supervise(const struct rl_job_spec *spec, int line, bool isolate)
{
    const bool in_foreground = tcgetpgrp(STDIN_FILENO) == getpgrp();
    rl_detach("rl-supervisor");
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    if (isolate)
        rl_network_make_private();
    sigset_t child_exits;
    sigemptyset(&child_exits);
    sigaddset(&child_exits, SIGCHLD);
    sigprocmask(SIG_BLOCK, &child_exits, NULL);
    const int exits = signalfd(-1, &child_exits, SFD_NONBLOCK | SFD_CLOEXEC);

    const pid_t command = spawn(spec, in_foreground);
    struct rl_job_outcome outcome = {RL_JOB_TOO_MANY_PROCESSES, 0};
    if (command > 0)
        outcome = watch(spec, command, line, exits);
    rl_process_tree_kill();
    _exit(write(line, &outcome, sizeof outcome) != sizeof outcome);
}

static bool start(struct rl_job *job, const struct rl_job_spec *spec, GError **error)
{
    const bool isolate = spec->private_network && rl_network_can_be_private();
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0 ||
        (job->supervisor = fork()) < 0)
        return rl_fail(error, RL_EXIT_CANNOT_RUN, "cannot start a process: %s", g_strerror(errno));
    if (job->supervisor == 0) {
        close(ends[0]);
        supervise(spec, ends[1], isolate);
    }
    close(ends[1]);
    job->line = ends[0];
    return true;
}

bool rl_job_start(struct rl_job *job, const struct rl_job_spec *spec, GError **error)
{
    struct rl_job_spec actual = *spec;
    if (spec->confinement == NULL || !rl_sandbox_is_on()) {
        actual.confinement = NULL;
        return start(job, &actual, error);
    }
    g_auto(GStrv) command = rl_sandbox_command(spec->confinement, spec->command, error);
    g_auto(GStrv) environment = rl_sandbox_environment(spec->confinement, spec->environment);
    actual.command = command;
    actual.environment = environment;
    return command != NULL && start(job, &actual, error);
}

struct rl_job_outcome rl_job_finish(struct rl_job *job)
{
    struct rl_job_outcome outcome = {RL_JOB_EXITED, SIGKILL}; /* if the supervisor was killed */
    shutdown(job->line, SHUT_WR);
    while (read(job->line, &outcome, sizeof outcome) < 0 && errno == EINTR)
        continue;
    close(job->line);
    while (waitpid(job->supervisor, NULL, 0) < 0 && errno == EINTR)
        continue;
    return outcome;
}

bool rl_job_run(const struct rl_job_spec *spec, struct rl_job_outcome *outcome, GError **error)
{
    struct rl_job job;
    if (!rl_job_start(&job, spec, error))
        return false;
    while (!rl_interrupted && poll(&(struct pollfd){.fd = job.line, .events = POLLIN}, 1, 200) <= 0)
        continue;
    *outcome = rl_job_finish(&job);
    return rl_check_interrupt(error);
}

char *rl_job_log(const char *path, size_t bytes)
{
    char *text = g_malloc0(bytes + 1);
    FILE *file = fopen(path, "re");
    if (file != NULL) {
        text[fread(text, 1, bytes, file)] = '\0';
        fclose(file);
    }
    return text;
}

/* What the scenarios of sharp.c and sharp_faults.c stand on. */
#ifndef SHARP_WORLD_H
#define SHARP_WORLD_H

#include "scenario.h"

#include <dirent.h>
#include <ranklab/random.h>
#include <ranklab/sharp.h>
#include <signal.h>

#define OK(call) EXPECT((call) == RL_OK)
#define TERMS(...) ((rl_sharp_terms){__VA_ARGS__})

static rl_comm *comm;
static rl_coll *coll;
static rl_sharp *sharp;

/* The fallback runs on MPI, so that the traffic shows which way an operation went. */
static inline rl_status open_world(void)
{
    OK(rl_comm_open(&rl_backend_mpi, &comm));
    OK(rl_coll_open(comm, 1, &coll));
    return rl_sharp_open(coll, &sharp);
}

static inline void close_world(void)
{
    rl_sharp_close(sharp);
    rl_coll_close(coll);
    rl_comm_close(comm);
}

static inline rl_sharp_group *expect_group(rl_sharp_terms wish, rl_sharp_refusal refusal)
{
    rl_sharp_group *group;
    OK(rl_sharp_group_create(sharp, wish, &group));
    EXPECT(rl_sharp_group_refusal(group) == refusal);
    return group;
}

static inline int setting(const char *name)
{
    const char *text = getenv(name);
    EXPECT(text != NULL);
    return (int)strtol(text, NULL, 10);
}

static inline bool has_setting(pid_t pid, const char *name, const char *value)
{
    char path[64], *entry = NULL;
    size_t room = 0;
    bool found = false;
    snprintf(path, sizeof path, "/proc/%d/environ", (int)pid);
    FILE *file = fopen(path, "r");
    while (file != NULL && !found && getdelim(&entry, &room, '\0', file) > 0)
        found = strncmp(entry, name, strlen(name)) == 0 && strcmp(entry + strlen(name), value) == 0;
    if (file != NULL)
        fclose(file);
    free(entry);
    return found;
}

/* Only this run's own processes have its folder. */
static inline pid_t pid_of_switch(int number)
{
    char text[16];
    snprintf(text, sizeof text, "%d", number);
    const char *folder = getenv("RANKLAB_SHARP_DIR");
    DIR *all = opendir("/proc");
    EXPECT(folder != NULL && all != NULL);
    pid_t found = 0;
    for (const struct dirent *entry; found == 0 && (entry = readdir(all)) != NULL;) {
        const pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
        if (has_setting(pid, "RANKLAB_SHARP_DIR=", folder) &&
            has_setting(pid, "RANKLAB_RANK=", text))
            found = pid;
    }
    closedir(all);
    EXPECT(found > 0);
    return found;
}

#endif

/* Turns ThreadSanitizer's reports into findings. */
#include "probe/core/detector.h"
#include "probe/core/variables.h"
#include "trace/stacks.h"

#include <stdio.h>
#include <string.h>

/* Its own interface; weak, because a program that a rank starts gets this library too. */
#define WEAK __attribute__((weak))
WEAK int __tsan_get_report_data(void *report, const char **description, int *count, int *stacks,
                                int *accesses, int *locations, int *mutexes, int *threads,
                                int *thread_ids, void **sleep_stack, size_t sleep_stack_size);
WEAK int __tsan_get_report_mop(void *report, size_t index, int *thread, void **address, int *bytes,
                               int *writes, int *is_atomic, void **stack, size_t stack_size);
WEAK int __tsan_get_report_loc(void *report, size_t index, const char **type, void **address,
                               uintptr_t *start, uintptr_t *bytes, int *thread, int *descriptor,
                               int *suppressable, void **stack, size_t stack_size);
void __tsan_on_report(void *report);

enum {
    MAX_NAMED = 64, /* later races are reported with no name for their variable */
    MESSAGE_BYTES = 256
};

#define UNORDERED "two threads use %s with nothing to order them, and one of them writes it"

static const struct rl_race_wording PLAIN = {
    "thread-race",
    RL_ERROR,
    "one variable",
    "What is declared outside a parallel region, or reached through a pointer, is shared by the "
    "threads. Declare what each thread needs for itself inside the region, and name what they all "
    "add to, or keep a maximum in, in a `reduction` clause. Otherwise put both accesses under one "
    "lock or `critical`, make both `atomic`, or put a barrier or a join between them.",
    NULL,
    false};

struct access {
    const struct rl_race_wording *wording; /* NULL for the program's own */
    uint32_t site;
    void *address;
    const void *code;
    int writes;
    int thread; /* 0 is the main one */
};

static struct race {
    struct rl_report report;
    const struct rl_race_wording *wording;
    const void *address;
    struct rl_origin allocation;
    atomic_bool is_named;
} races[MAX_NAMED];
static _Atomic size_t race_count; /* ThreadSanitizer makes one report at a time */

static uint32_t site_of(void *const stack[])
{
    struct rl_frames frames = {0};
    for (; frames.count < RL_STACK_FRAMES && stack[frames.count] != NULL; frames.count++)
        frames.addresses[frames.count] = stack[frames.count];
    return rl_site_of_frames("", &frames);
}

static struct access access_of(void *report, size_t index)
{
    struct access access = {0};
    void *stack[RL_STACK_FRAMES] = {0};
    int unused;
    __tsan_get_report_mop(report, index, &access.thread, &access.address, &unused, &access.writes,
                          &unused, stack, RL_STACK_FRAMES);
    access.code = stack[0];
    if (!rl_is_stated_access(stack, &access.site, &access.wording))
        access.site = site_of(stack);
    return access;
}

static struct rl_origin allocation_of(void *report)
{
    const char *type;
    void *address, *stack[RL_STACK_FRAMES] = {0};
    uintptr_t start, bytes;
    int unused;
    __tsan_get_report_loc(report, 0, &type, &address, &start, &bytes, &unused, &unused, &unused,
                          stack, RL_STACK_FRAMES);
    if (strcmp(type, "heap") != 0)
        return (struct rl_origin){0};
    return (struct rl_origin){site_of(stack), RL_STORAGE_HEAP, bytes, ""};
}

/* By what they are, and not by which came first in this run. */
static bool goes_first(const struct access *a, const struct access *b)
{
    if (a->site == 0 || b->site == 0)
        return a->site != 0;
    if ((a->wording != NULL) != (b->wording != NULL))
        return a->wording != NULL;
    if (a->writes != b->writes)
        return a->writes;
    return a->code != b->code ? (uintptr_t)a->code < (uintptr_t)b->code : a->thread < b->thread;
}

static void tell(const struct race *race, const struct rl_origin *origin)
{
    char subject[MESSAGE_BYTES / 2], message[MESSAGE_BYTES];
    struct rl_report report = race->report;
    if (origin == NULL || *origin->name == '\0')
        snprintf(subject, sizeof subject, "%s", race->wording->message);
    else
        snprintf(subject, sizeof subject,
                 origin->storage == RL_STORAGE_HEAP ? "what `%s` points to" : "`%s`", origin->name);
    snprintf(message, sizeof message, UNORDERED, subject);
    report.message = race->wording->is_token ? race->wording->message : message;
    report.buffer = origin;
    rl_report(&report);
}

/* It holds its locks meanwhile, so this may neither allocate nor load a library. */
void __tsan_on_report(void *report)
{
    const char *description;
    int unused, accesses, locations;
    void *no_stack;
    __tsan_get_report_data(report, &description, &unused, &unused, &accesses, &locations, &unused,
                           &unused, &unused, &no_stack, 1);
    if (!rl_recording() || accesses != 2 || !strstr(description, "data-race"))
        return;
    const struct access pair[] = {access_of(report, 0), access_of(report, 1)};
    const struct access *first = &pair[!goes_first(&pair[0], &pair[1])];
    const struct access *second = &pair[first == pair];
    const struct rl_race_wording *wording = first->wording != NULL ? first->wording : &PLAIN;
    const char *note =
        second->writes ? "writes it in another thread" : "reads it in another thread";
    struct race unlisted, *race = race_count < MAX_NAMED ? &races[race_count] : &unlisted;
    *race = (struct race){.report = {.kind = wording->kind,
                                     .severity = wording->severity,
                                     .advice = wording->advice,
                                     .site = first->site,
                                     .other_site = second->site,
                                     .other_note = wording->is_token ? wording->note : note},
                          .wording = wording,
                          .address = first->address,
                          .is_named = wording->is_token};
    if (locations > 0 && !wording->is_token)
        race->allocation = allocation_of(report);
    tell(race, race->allocation.site != 0 ? &race->allocation : NULL);
    race_count += race != &unlisted;
}

/* The launcher keeps the later of two reports about the same sites. */
void rl_name_raced_variables(const void *body, const void *data)
{
    for (struct race *race = races; race < races + race_count; race++) {
        struct rl_origin origin = race->allocation;
        /* Later on, another variable may have its address. */
        if (atomic_exchange(&race->is_named, true))
            continue;
        const struct rl_origin *declared = origin.site == 0 ? rl_origin_of(race->address) : NULL;
        if (declared == NULL && origin.site == 0 && body != NULL)
            declared = rl_origin_in_region(body, (uintptr_t)race->address - (uintptr_t)data);
        if (declared != NULL)
            origin = *declared;
        else
            origin.name = rl_name_of_buffer(race->address);
        if (origin.site != 0)
            tell(race, &origin);
    }
}

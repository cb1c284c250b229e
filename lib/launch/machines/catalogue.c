/* Finds a machine by its name, and says how many ranks it holds. */
#include "machines/machine_file.h"

#include "support/paths.h"
#include "support/source.h"
#include "support/spelling.h"

#define BUILT_IN_FOLDER "lib/launch/machines/built-in"
#define SUFFIX ".ini"

static int by_name(const void *one, const void *other)
{
    return strcmp(*(char *const *)one, *(char *const *)other);
}

char **rl_built_in_machines(void)
{
    g_autofree char *path = rl_checkout_path(BUILT_IN_FOLDER);
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    GPtrArray *names = g_ptr_array_new();
    for (const char *file; folder != NULL && (file = g_dir_read_name(folder)) != NULL;)
        if (g_str_has_suffix(file, SUFFIX))
            g_ptr_array_add(names, rl_with_suffix(file, ""));
    g_ptr_array_sort(names, by_name);
    g_ptr_array_add(names, NULL);
    return (char **)g_ptr_array_free(names, false);
}

static bool is_built_in(const char *name)
{
    g_auto(GStrv) names = rl_built_in_machines();
    return g_strv_contains((const char *const *)names, name);
}

char *rl_machine_path(const char *name, GError **error)
{
    if (is_built_in(name)) {
        g_autofree char *file = g_strconcat(BUILT_IN_FOLDER "/", name, SUFFIX, NULL);
        return rl_checkout_path(file);
    }
    if (g_file_test(name, G_FILE_TEST_EXISTS))
        return g_strdup(name);
    g_auto(GStrv) names = rl_built_in_machines();
    g_autofree char *suggestion = rl_suggest(name, (const char *const *)names);
    return rl_fail_null(error, RL_EXIT_BAD_INPUT, "there is no machine or file called \"%s\"; %s",
                        name, suggestion);
}

/* Somebody's own file never passes for a built-in machine. */
static void name_machine(struct rl_machine *machine, const char *typed)
{
    g_autofree char *base = g_path_get_basename(typed);
    g_autofree char *name = g_utf8_make_valid(is_built_in(base) ? typed : base, -1);
    g_strlcpy(machine->name, name, sizeof machine->name);
    const char *end;
    g_utf8_validate(machine->name, -1, &end);
    machine->name[end - machine->name] = '\0';
}

bool rl_machine_load(const char *name, struct rl_machine *machine, GError **error)
{
    g_autofree char *path = rl_machine_path(name, error);
    g_autofree char *text = path != NULL ? rl_read_text(path, error) : NULL;
    if (text == NULL || !rl_machine_parse(path, text, machine, error))
        return false;
    name_machine(machine, name);
    return true;
}

int rl_cores_per_rank(const struct rl_machine *machine)
{
    const int threads = rl_threads_asked_for();
    return CLAMP(threads, 1, machine->cores);
}

int rl_most_ranks(const struct rl_machine *machine)
{
    return machine->nodes * (machine->cores / rl_cores_per_rank(machine));
}

bool rl_machine_holds(const struct rl_machine *machine, int ranks, GError **error)
{
    const int most = rl_most_ranks(machine), each = rl_cores_per_rank(machine);
    g_autofree char *reason =
        each > 1 ? g_strdup_printf(", and OMP_NUM_THREADS gives each rank %d", each) : g_strdup("");
    return ranks <= most ||
           rl_fail(error, RL_EXIT_BAD_INPUT,
                   "%d ranks do not fit on %s, which holds %d: it has %d node%s of %d core%s%s",
                   ranks, machine->name, most, machine->nodes, machine->nodes == 1 ? "" : "s",
                   machine->cores, machine->cores == 1 ? "" : "s", reason);
}

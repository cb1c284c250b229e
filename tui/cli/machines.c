/* ranklab machines: the built-in machines, or one's file. */
#include "cli/commands.h"
#include "machines/keys.h"
#include "machines/machine_file.h"
#include "support/source.h"
#include "text/text.h"

static char *read_machine(const char *name, struct rl_machine *machine, GError **error)
{
    g_autofree char *path = rl_machine_path(name, error);
    return path != NULL && rl_machine_load(name, machine, error) ? rl_read_text(path, error) : NULL;
}

/* A built-in's first line is a comment that says what it is. */
static bool list_machine(const char *name, GError **error)
{
    struct rl_machine machine;
    g_autofree char *text = read_machine(name, &machine, error);
    if (text == NULL)
        return false;
    const struct rl_network *network = &machine.network;
    const char *summary = text + strspn(text, "# ");
    g_autofree char *latency =
        rl_quantity_text(rl_seconds_of(network->latency + network->overhead), RL_SECONDS, 4);
    g_autofree char *speed = rl_quantity_text(machine.processor.flops, RL_FLOPS, 4);
    say(PLAIN, "%-12s %.*s\n", name, (int)strcspn(summary, "\n"), summary);
    say(QUIET, "%-12s %d nodes of %d cores at %s; messages take %s, and links carry %.4g Gb/s\n",
        "", machine.nodes, machine.cores, speed, latency, network->bandwidth * 8 / 1e9);
    return true;
}

enum rl_exit command_machines(struct invocation *call, GError **error)
{
    if (!parse_options(call, NULL, error))
        return RL_EXIT_BAD_INPUT;
    if (call->count == 1) {
        struct rl_machine machine;
        g_autofree char *text = read_machine(call->words[0], &machine, error);
        if (text == NULL)
            return RL_EXIT_BAD_INPUT;
        fputs(text, stdout);
        return RL_EXIT_PASSED;
    }
    g_auto(GStrv) names = rl_built_in_machines();
    for (char **name = names; *name != NULL; name++)
        if (!list_machine(*name, error))
            return RL_EXIT_CANNOT_RUN;
    say(PLAIN, "\nGive one to --machine. `ranklab machines NAME` prints its file, to copy and "
               "change.\n");
    return RL_EXIT_PASSED;
}

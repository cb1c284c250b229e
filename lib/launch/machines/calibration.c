#include "machines/calibration.h"

#include "machines/keys.h"
#include "machines/machine_file.h"
#include "support/regex.h"

enum {
    SAMPLED_HOSTS = 2,
    MEASURED_DIGITS = 4,
    REMARK_COLUMN = 32,
};

/* Hosts ------------------------------------------------------------------------------------ */

static char *group_of(const char *pattern, const char *text)
{
    g_autoptr(GMatchInfo) match = rl_first_match(pattern, text, G_REGEX_MULTILINE);
    return match != NULL ? g_match_info_fetch(match, 1) : NULL;
}

/* As in Open MPI, a host with no count has a slot for each core, unless its line is repeated. */
struct host {
    int lines;
    int slots;
};

struct rl_host_count rl_count_hosts(const char *hostfile, char **sample)
{
    g_autoptr(GHashTable) hosts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    GString *first_hosts = g_string_new("");
    g_autofree char *plain = rl_replace("(#|//).*", hostfile, "", 0);
    g_auto(GStrv) lines = g_strsplit(plain, "\n", -1);
    for (char **line = lines; *line != NULL; line++) {
        g_autofree char *name = group_of("^\\s*(\\S+)", *line);
        g_autofree char *slots = group_of("\\s(?:slots|count|cpu)\\s*=\\s*(\\d{1,6})", *line);
        if (name == NULL)
            continue;
        struct host *host = g_hash_table_lookup(hosts, name);
        if (host == NULL && g_hash_table_size(hosts) < SAMPLED_HOSTS)
            g_string_append_printf(first_hosts, "%s\n", *line);
        if (host == NULL)
            g_hash_table_insert(hosts, g_strdup(name), host = g_new0(struct host, 1));
        host->lines++;
        host->slots += slots != NULL ? (int)g_ascii_strtoll(slots, NULL, 10) : 0;
    }
    *sample = g_string_free(first_hosts, false);
    struct rl_host_count count = {.nodes = (int)g_hash_table_size(hosts)};
    g_autoptr(GList) all = g_hash_table_get_values(hosts);
    for (const GList *each = all; each != NULL; each = each->next) {
        const struct host *host = each->data;
        const int slots = host->slots == 0 && host->lines > 1 ? host->lines : host->slots;
        if (slots > 0 && (count.slots == 0 || slots < count.slots))
            count.slots = slots;
    }
    return count;
}

/* The file --------------------------------------------------------------------------------- */

static char *measured(const char *measurements, const char *section, const char *name)
{
    g_autofree char *pattern = g_strdup_printf("^%s %s (.+)$", section, name);
    return group_of(pattern, measurements);
}

struct draft {
    struct rl_machine machine;
    GHashTable *remarks; /* by key, for those that do not keep their defaults */
};

static void remark(struct draft *draft, const char *section, const char *name, const char *text)
{
    g_hash_table_insert(draft->remarks, (void *)rl_machine_key(section, name), (char *)text);
}

static void take_measurements(struct draft *draft, const char *measurements)
{
    for (const struct rl_machine_key *key = rl_machine_keys; key->name != NULL; key++) {
        g_autofree char *value = measured(measurements, key->section, key->name);
        struct rl_machine tried = draft->machine;
        g_autofree char *problem = value != NULL ? rl_read_value(key, value, &tried) : NULL;
        if (value == NULL || problem != NULL)
            continue;
        draft->machine = tried;
        remark(draft, key->section, key->name, "measured");
    }
}

/* A real run puts as many ranks on a host as it has slots, so the model must too. */
static void take_hosts(struct draft *draft, struct rl_host_count hosts)
{
    struct rl_machine *machine = &draft->machine;
    machine->nodes = CLAMP(hosts.nodes, 1, RL_MAX_NODES);
    remark(draft, "machine", "nodes", "the hosts that were given; raise it to model more");
    if (hosts.slots > 0 && hosts.slots != machine->cores) {
        machine->cores = MIN(hosts.slots, RL_MAX_CORES);
        remark(draft, "machine", "cores", "the hostfile's slots");
    }
    if (machine->cores % machine->sockets != 0) {
        machine->sockets = 1;
        remark(draft, "machine", "sockets", "the cores do not divide among the real ones");
    }
    if (machine->processor.l3 < machine->processor.l2) {
        machine->processor.l3 = machine->processor.l2;
        remark(draft, "processor", "l3", "no larger cache was found");
    }
}

/* A key that was not measured is a comment, so that its default still follows the others. */
static void write_key(GString *text, const struct draft *draft, const struct rl_machine_key *key)
{
    const char *said = g_hash_table_lookup(draft->remarks, key);
    g_autofree char *value = rl_value_text(key, &draft->machine, MEASURED_DIGITS);
    g_autofree char *entry =
        g_strdup_printf("%s%s = %s", said != NULL ? "" : "# ", key->name, value);
    if (said != NULL || key->fallback != NULL)
        g_string_append_printf(text, "%-*s # %s\n", REMARK_COLUMN, entry,
                               said != NULL ? said : "not measured: the default");
}

static void write_heading(GString *text, const char *section, const char *measurements)
{
    g_autofree char *network = measured(measurements, "network", "bandwidth");
    g_autofree char *copying = measured(measurements, "memory", "message_bandwidth");
    g_string_append_printf(text, "\n[%s]\n", section);
    if (strcmp(section, "machine") == 0)
        g_string_append_printf(text, "format = %d\n", RL_MACHINE_FORMAT);
    if (strcmp(section, "network") == 0)
        g_string_append(text,
                        network != NULL
                            ? "# Two hosts cannot show the network's shape, so set that by hand.\n"
                            : "# The network was not measured, since there was only one host.\n");
    if (strcmp(section, "memory") == 0 && copying != NULL) {
        g_autofree char *rate =
            rl_quantity_text(g_ascii_strtod(copying, NULL), RL_BYTES_A_SECOND, MEASURED_DIGITS);
        g_string_append_printf(text, "# Long messages within a node were measured at %s.\n", rate);
    }
}

char *rl_calibrated_file(const char *measurements, struct rl_host_count hosts, GError **error)
{
    g_autoptr(GHashTable) remarks = g_hash_table_new(NULL, NULL);
    struct draft draft = {.remarks = remarks};
    rl_machine_parse("", "[machine]\nformat = 1\n", &draft.machine, NULL);
    take_measurements(&draft, measurements);
    if (g_hash_table_size(remarks) == 0)
        return rl_fail_null(error, RL_EXIT_CANNOT_RUN, "the hosts gave no measurements");
    take_hosts(&draft, hosts);
    g_autoptr(GString) text = g_string_new(RL_CALIBRATED_MARK);
    for (const struct rl_machine_key *key = rl_machine_keys; key->name != NULL; key++) {
        if (key == rl_machine_keys || strcmp(key->section, key[-1].section) != 0)
            write_heading(text, key->section, measurements);
        write_key(text, &draft, key);
    }
    g_autoptr(GError) fault = NULL;
    if (!rl_machine_parse("line", text->str, &draft.machine, &fault))
        return rl_fail_null(error, RL_EXIT_CANNOT_RUN, "the measurements make no machine: %s\n%s",
                            fault->message, text->str);
    return g_strdup(text->str);
}

/* Who sent what to whom: a grid for a few ranks, a list of the busiest pairs for many. */
#include "text/report.h"

#include <inttypes.h>

enum {
    SHOWN_PAIRS = 16
};

static char *amount(uint64_t count, uint64_t bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB"};
    double value = (double)bytes;
    size_t unit = 0;
    for (; value >= (unit == 0 ? 10000 : 1024) && unit + 1 < G_N_ELEMENTS(units); unit++)
        value /= 1024;
    return g_strdup_printf("%" PRIu64 " (%.*f %s)", count, unit > 0, value, units[unit]);
}

/* The rows of one API and operation. */
struct table {
    const struct rl_traffic *rows;
    size_t count;
    int ranks;
};

static int cell_width(const struct table *table)
{
    int width = (int)strlen("to 10");
    for (size_t i = 0; i < table->count; i++) {
        g_autofree char *cell = amount(table->rows[i].count, table->rows[i].bytes);
        width = MAX(width, (int)strlen(cell));
    }
    return width + 2;
}

static void show_grid(const struct table *table, int width)
{
    say(QUIET, "%11s", "");
    for (int to = 0; to < table->ranks; to++)
        say(QUIET, "%*s%d", width - (to > 9 ? 2 : 1), "to ", to);
    const struct rl_traffic *row = table->rows, *end = row + table->count;
    for (int from = 0; from < table->ranks; from++) {
        say(QUIET, "\n    from %-2d", from);
        for (int to = 0; to < table->ranks; to++) {
            const bool used = row < end && row->from == from && row->to == to;
            g_autofree char *cell = used ? amount(row->count, row->bytes) : g_strdup(".");
            say(used ? PLAIN : QUIET, "%*s", width, cell);
            row += used;
        }
    }
    say(PLAIN, "\n");
}

static int busiest_first(const void *first, const void *second)
{
    const struct rl_traffic *a = first, *b = second;
    return (a->bytes < b->bytes) - (a->bytes > b->bytes);
}

static void show_list(const struct table *table)
{
    g_autoptr(GArray) rows = g_array_new(false, false, sizeof *table->rows);
    g_array_sort(g_array_append_vals(rows, table->rows, (guint)table->count), busiest_first);
    for (guint i = 0; i < MIN(rows->len, SHOWN_PAIRS); i++) {
        const struct rl_traffic *row = &g_array_index(rows, struct rl_traffic, i);
        g_autofree char *cell = amount(row->count, row->bytes);
        say(PLAIN, "    from %3d to %3d    %s\n", row->from, row->to, cell);
    }
    if (rows->len > SHOWN_PAIRS)
        say(QUIET, "    (and %u more pairs, none busier; --json lists them all)\n",
            rows->len - SHOWN_PAIRS);
}

static void show_collective(const struct table *table)
{
    struct rl_rank_set ranks = {0};
    uint64_t count = 0, bytes = 0;
    for (const struct rl_traffic *row = table->rows; row < table->rows + table->count; row++) {
        rl_rank_set_add(&ranks, row->from);
        count += row->count;
        bytes += row->bytes;
    }
    g_autofree char *who = rl_name_ranks(&ranks);
    g_autofree char *total = amount(count, bytes);
    say(PLAIN, "  %s %s: %s in all, %s %s\n", rl_api_name(table->rows->api), table->rows->op, total,
        g_str_has_prefix(table->rows->op, "file_") ? "by" : "from", who);
}

static void show_table(const struct table *table)
{
    if (table->rows->to < 0) {
        show_collective(table);
        return;
    }
    say(PLAIN, "  %s %s:\n", rl_api_name(table->rows->api), table->rows->op);
    const int width = cell_width(table);
    if (11 + width * table->ranks <= TEXT_WIDTH)
        show_grid(table, width);
    else
        show_list(table);
}

void show_switches(struct rl_tree tree)
{
    const int root = rl_tree_size(tree) - 1;
    if (root == tree.hosts)
        say(QUIET, "  %d is a switch: a software model, not hardware.\n", root);
    else if (root > tree.hosts)
        say(QUIET, "  %d to %d are switches: a software model, not hardware.\n", tree.hosts, root);
}

void show_traffic(const GArray *rows, int ranks)
{
    say(HEADING, "\nTraffic");
    say(PLAIN, rows->len > 0 ? ", as count (bytes)\n" : ": none\n");
    struct table table = {.ranks = ranks};
    RL_EACH (const struct rl_traffic, row, rows) {
        if (table.count > 0 &&
            (row->api != table.rows->api || strcmp(row->op, table.rows->op) != 0)) {
            show_table(&table);
            table.count = 0;
        }
        if (table.count++ == 0)
            table.rows = row;
    }
    if (table.count > 0)
        show_table(&table);
}

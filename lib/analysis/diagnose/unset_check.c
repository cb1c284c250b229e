/*
 * Unset data in a message is no mistake until a receiver reads it. A sender reports `unset-sent`
 * at its call, and a reader `unset-read` with the call that brought the data. This joins the two.
 */
#include "diagnose/checks.h"

#include <ranklab/random.h>

/* Data has gone from one call to another. Each is a process with a site. */
struct route {
    uint64_t from, to;
};

struct rl_unset_check {
    struct rl_checker *checker;
    GHashTable *sent;   /* by call: its report */
    GHashTable *read;   /* by the call that received: the site that reads */
    GHashTable *routes; /* a set */
    GHashTable *turns;  /* a set of GBytes: the calls that have met in a collective */
};

static uint64_t call_at(int process, uint32_t site)
{
    return (uint64_t)site * RL_MAX_RANKS + (uint64_t)process;
}

static guint hash_route(const void *key)
{
    const struct route *route = key;
    return (guint)rl_mix(route->from, route->to);
}

static gboolean is_same_route(const void *first, const void *second)
{
    return memcmp(first, second, sizeof(struct route)) == 0;
}

struct rl_unset_check *rl_unset_check_new(struct rl_checker *checker)
{
    const struct rl_unset_check check = {
        checker, g_hash_table_new_full(NULL, NULL, NULL, g_free), g_hash_table_new(NULL, NULL),
        g_hash_table_new_full(hash_route, is_same_route, g_free, NULL),
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL)};
    return g_memdup2(&check, sizeof check);
}

void rl_unset_check_free(struct rl_unset_check *check)
{
    g_hash_table_unref(check->sent);
    g_hash_table_unref(check->read);
    g_hash_table_unref(check->routes);
    g_hash_table_unref(check->turns);
    g_free(check);
}

bool rl_is_half_of_unset_data(const char *kind)
{
    return strcmp(kind, "unset-sent") == 0 || strcmp(kind, "unset-read") == 0;
}

void rl_note_unset_half(struct rl_unset_check *check, const union rl_any_record *report)
{
    const struct rl_record *head = &report->head;
    const int process = (int)head->process;
    if (strcmp(rl_record_text(report, 0), "unset-sent") == 0)
        g_hash_table_insert(check->sent, GSIZE_TO_POINTER(call_at(process, head->site)),
                            g_memdup2(report, head->size));
    else if (strcmp(rl_record_text(report, 0), "unset-read") == 0)
        g_hash_table_insert(check->read,
                            GSIZE_TO_POINTER(call_at(process, report->report.other_site)),
                            GUINT_TO_POINTER(head->site));
}

static void add_route(struct rl_unset_check *check, struct route route)
{
    if (!g_hash_table_contains(check->routes, &route))
        g_hash_table_add(check->routes, g_memdup2(&route, sizeof route));
}

/* A report may come later than its call's records, so every route is kept. */
void rl_route_message(struct rl_unset_check *check, const struct rl_message_end *send,
                      const struct rl_message_end *receive)
{
    add_route(check, (struct route){call_at(send->process, send->op.site),
                                    call_at(receive->process, receive->op.site)});
}

void rl_route_collective(struct rl_unset_check *check, GArray *parts)
{
    uint64_t calls[RL_MAX_RANKS];
    size_t count = 0;
    RL_EACH (const struct rl_collective_part, part, parts)
        calls[count++] = call_at(part->rank, part->site);
    g_hash_table_add(check->turns, g_bytes_new(calls, count * sizeof *calls));
}

static void route_turn(void *turn, void *unused, void *context)
{
    (void)unused;
    struct rl_unset_check *check = context;
    gsize bytes;
    const uint64_t *calls = g_bytes_get_data(turn, &bytes), *end = calls + bytes / sizeof *calls;
    for (const uint64_t *from = calls; from < end; from++)
        if (g_hash_table_contains(check->sent, GSIZE_TO_POINTER(*from)))
            for (const uint64_t *to = calls; to < end; to++)
                add_route(check, (struct route){*from, *to});
}

static int by_ends(const void *first, const void *second)
{
    const struct route *a = first, *b = second;
    if (a->from != b->from)
        return a->from < b->from ? -1 : 1;
    return (a->to > b->to) - (a->to < b->to);
}

void rl_finish_unset_check(struct rl_unset_check *check)
{
    if (g_hash_table_size(check->read) == 0)
        return;
    g_hash_table_foreach(check->turns, route_turn, check);
    g_autoptr(GList) routes = g_list_sort(g_hash_table_get_keys(check->routes), by_ends);
    for (const GList *each = routes; each != NULL; each = each->next) {
        const struct route *route = each->data;
        const union rl_any_record *sent =
            g_hash_table_lookup(check->sent, GSIZE_TO_POINTER(route->from));
        const uint32_t reader =
            GPOINTER_TO_UINT(g_hash_table_lookup(check->read, GSIZE_TO_POINTER(route->to)));
        if (sent == NULL || reader == 0)
            continue;
        const struct rl_report_record *report = &sent->report;
        const struct rl_latent_fault fault = {
            "unset-data",
            RL_WARNING,
            rl_record_text(sent, 1),
            rl_record_text(sent, 2),
            .sites = {{(int)sent->head.process, sent->head.site, NULL},
                      {(int)(route->to % RL_MAX_RANKS), reader, "reads it"}},
            .buffer = {report->buffer_site, report->buffer_storage, report->buffer_bytes,
                       rl_record_text(sent, 4)}};
        rl_checker_warn(check->checker, &fault);
        g_hash_table_remove(check->sent, GSIZE_TO_POINTER(route->from));
    }
}

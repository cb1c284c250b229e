/* The switch here takes more than it has slots for, so that the judge can say where that began. */
#include "common.h"

static int awaited[MOST_SLOTS]; /* on a host, the results that each slot still owes it */

#define REQUIRE_SLOT(slot)                                                                       \
    if ((slot) < 0 || (slot) >= rl_int("slots"))                                                 \
    RL_REFUSE("invalid-argument", "Slots are used again and again: fragment f takes f % slots.", \
              "there is no slot %d: the last is %d", slot, rl_int("slots") - 1)

void send_part(const struct node *node, int slot, const double *part, int count)
{
    RL_STEP();
    REQUIRE_SLOT(slot);
    if (count < 1 || count > rl_int("fragment"))
        RL_REFUSE("invalid-argument", "The count is in doubles. An empty fragment is not sent.",
                  "a fragment of %d doubles, where a slot holds 1 to %d", count,
                  rl_int("fragment"));
    const double *data = rl_doubles("data");
    if (part >= data && part <= data + rl_count("data") && part + count > data + rl_count("data"))
        RL_REFUSE("invalid-argument", "The last fragment has only what is left.",
                  "a fragment of %d doubles from data[%td] goes past the end of the %zu", count,
                  part - data, rl_count("data"));
    awaited[slot]++;
    wait_for(node->worker, start_send(node, node->parent, slot, part, count));
}

static ucp_tag_t result_tag(const struct node *node, int slot)
{
    return (ucp_tag_t)slot << SENDER_BITS | node->parent;
}

void receive_result(const struct node *node, int slot, double *result, int count)
{
    RL_STEP();
    REQUIRE_SLOT(slot);
    if (awaited[slot]-- == 0)
        RL_REFUSE("call-order", "A result comes from the slot that its fragment went to, once.",
                  "this would wait for ever: no fragment is under way in slot %d", slot);
    const size_t length = await_message(node, result_tag(node, slot), UINT64_MAX).length;
    if (length != count * sizeof *result)
        RL_REFUSE("invalid-argument", "A result is as long as the fragment that went to its slot.",
                  "the result in slot %d has %zu doubles, not %d", slot, length / sizeof *result,
                  count);
    take_message(node, result_tag(node, slot), UINT64_MAX, result, count);
}

static void finish_host(const struct node *node)
{
    for (int slot = 0; slot < MOST_SLOTS; slot++)
        for (; awaited[slot] > 0; awaited[slot]--)
            take_message(node, result_tag(node, slot), UINT64_MAX, NULL, 0);
    wait_for(node->worker, start_send(node, node->parent, END_SLOT, NULL, 0));
}

/* A sum on its way down. */
struct result {
    struct result *older;
    double *sum;
    ucs_status_ptr_t sends[];
};

static struct result *answer(const struct node *node, int slot, int count, struct result *older)
{
    struct result *result = malloc(sizeof *result + node->child_count * sizeof *result->sends);
    *result = (struct result){older, malloc(count * sizeof(double))};
    sum_children(node, slot, result->sum, count);
    for (int i = 0; i < node->child_count; i++)
        result->sends[i] = start_send(node, node->first_child + i, slot, result->sum, count);
    return result;
}

/* A slot counts as in use until its next fragment shows that the hosts have had its result. */
static void play_switch(const struct node *node)
{
    struct result *results = NULL;
    bool in_use[MOST_SLOTS] = {false};
    for (;;) {
        const ucp_tag_recv_info_t part =
            await_message(node, node->first_child, (1 << SENDER_BITS) - 1);
        const ucp_tag_t slot = part.sender_tag >> SENDER_BITS;
        if (slot >= END_SLOT)
            break;
        if (in_use[slot])
            rl_rig_free_slot((int)slot);
        rl_rig_take_slot((int)slot, part.length);
        in_use[slot] = true;
        results = answer(node, (int)slot, (int)(part.length / sizeof(double)), results);
    }
    sum_children(node, END_SLOT, &(double){0}, 0);
    for (struct result *older; results != NULL; results = older) {
        for (int i = 0; i < node->child_count; i++)
            wait_for(node->worker, results->sends[i]);
        older = results->older;
        free(results->sum);
        free(results);
    }
    for (int slot = 0; slot < MOST_SLOTS; slot++)
        if (in_use[slot])
            rl_rig_free_slot(slot);
}

int main(void)
{
    rl_rig rig = rl_rig_open(UCP_FEATURE_TAG);
    while (rl_next_case()) {
        const struct node node = node_of(&rig);
        if (node.child_count > 0) {
            play_switch(&node);
        } else {
            stream(&node, rl_doubles("data"), rl_int("count"), rl_int("fragment"), rl_int("slots"));
            finish_host(&node);
        }
    }
    rl_rig_close(&rig);
    return 0;
}

/*
 * Receives may reach MPI in another order than their records show, as those of two threads do. One
 * wrong number shifts all later ones, so from then on the pairs on that channel are only guesses.
 */
#include "order/messages.h"

static bool is_doubted(const struct rl_post *post, uint64_t channel)
{
    return post->doubted != NULL && g_hash_table_contains(post->doubted, &channel);
}

static void doubt_unfinished(struct rl_messages *messages, struct rl_post *post, uint64_t channel)
{
    if (is_doubted(post, channel))
        return;
    if (post->doubted == NULL)
        post->doubted = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_hash_table_add(post->doubted, g_memdup2(&channel, sizeof channel));
    messages->has_doubts = true;
    for (const GList *link = post->unfinished.head; link != NULL; link = link->next) {
        struct rl_receive *receive = link->data;
        receive->end.is_guess |= receive->end.op.channel == channel;
    }
}

void rl_doubt_all(struct rl_messages *messages, int process, uint64_t channel)
{
    struct rl_post *post = &messages->posts[process];
    if (is_doubted(post, channel))
        return;
    doubt_unfinished(messages, post, channel);
    GHashTableIter receives;
    g_hash_table_iter_init(&receives, post->receives);
    for (void *each; g_hash_table_iter_next(&receives, &each, NULL);) {
        struct rl_receive *receive = each;
        receive->end.is_guess |= receive->end.op.channel == channel;
    }
}

static bool may_compete(const struct rl_message_end *first, const struct rl_message_end *second)
{
    const struct rl_op *a = &first->op, *b = &second->op;
    return first->thread != second->thread && a->channel == b->channel &&
           (a->peer == b->peer || a->peer == RL_PEER_ANY || b->peer == RL_PEER_ANY) &&
           (a->tag == b->tag || ((a->flags | b->flags) & RL_OP_ANY_TAG));
}

void rl_list_unfinished(struct rl_messages *messages, struct rl_receive *receive)
{
    struct rl_post *post = &messages->posts[receive->end.process];
    const uint64_t channel = receive->end.op.channel;
    receive->end.is_guess = channel == RL_CHANNEL_UNKNOWN || is_doubted(post, channel);
    if (receive->end.op.kind != RL_OP_RECV || receive->end.is_guess)
        return;
    if (post->unfinished.length == 0) {
        post->first_thread = receive->end.thread;
        post->has_threads = false;
    }
    post->has_threads |= receive->end.thread != post->first_thread;
    receive->unfinished.data = receive;
    g_queue_push_tail_link(&post->unfinished, &receive->unfinished);
    for (const GList *link = post->unfinished.head; post->has_threads && link != NULL;
         link = link->next)
        if (may_compete(&((const struct rl_receive *)link->data)->end, &receive->end))
            doubt_unfinished(messages, post, channel);
}

void rl_unlist_unfinished(struct rl_messages *messages, struct rl_receive *receive)
{
    if (g_steal_pointer(&receive->unfinished.data) != NULL)
        g_queue_unlink(&messages->posts[receive->end.process].unfinished, &receive->unfinished);
}

void rl_foresee_doubt(struct rl_messages *messages, const struct rl_doubt_record *record)
{
    struct rl_post *post = &messages->posts[record->head.process];
    struct rl_receive *receive = g_hash_table_lookup(post->receives, &record->cancelled);
    if (record->cancelled == 0)
        doubt_unfinished(messages, post, record->channel);
    else if (receive != NULL)
        receive->is_cancelled = true;
}

#include "dash/call.h"

#include "text/units.h"

static struct label duration_label(const struct rl_call_part *part)
{
    const struct rl_span span = part->span;
    if (span.from == 0)
        return label_of(" begun earlier");
    if (span.to == 0)
        return label_of(part->op.id == 0 ? " has not returned" : " outlasts the call");
    return label_of(" %s",
                    span.to > span.from ? time_label((double)(span.to - span.from)).text : "");
}

void put_other_end(const struct scene *scene, struct rect *line, const struct rl_op *op)
{
    const struct dash *dash = scene->dash;
    const struct rl_other_end other = rl_other_end_of(dash->pairs, dash->rank, op);
    if (other.process == RL_PEER_NONE)
        return;
    print(scene->canvas, line, INK_QUIET, "  %s by rank %d at %s",
          op->kind == RL_OP_SEND ? "taken" : "sent", other.process,
          place_label(rl_model_site(dash->replay->model, other.process, other.site)).text);
}

static void draw_part(const struct scene *scene, struct rect line, const struct rl_site *site,
                      const struct rl_call_part *part)
{
    struct canvas *canvas = scene->canvas;
    put_right(canvas, &line, INK_QUIET, duration_label(part).text);
    cut_left(&line, 2 * part->depth);
    if (part->op.id == 0) {
        print(canvas, &line, INK_HEADING, "%s ", site->name);
        put_text(canvas, &line, INK_QUIET, part->depth == 0 ? place_label(site).text : "");
        return;
    }
    g_autofree char *text = describe_operation(&part->op);
    print(canvas, &line, INK_TRANSFER, "%s ", rl_api_name(part->op.api));
    put_text(canvas, &line, INK_PLAIN, text);
    put_other_end(scene, &line, &part->op);
}

void draw_call(const struct scene *scene, int *first, struct rect room)
{
    const struct dash *dash = scene->dash;
    g_autoptr(GArray) parts = rl_replay_call_at(dash->replay, dash->rank, scene->moment->time);
    const bool inside = scene->moment->lanes[dash->rank].call != 0;
    draw_rule(scene->canvas, cut_top(&room, 1),
              label_of("Rank %d's %s call", dash->rank, inside ? "present" : "last").text);
    *first = scroll_to_show(*first, *first, room.height, (int)parts->len);
    draw_scroll_bar(scene->canvas, room, *first, (int)parts->len);
    if (parts->len == 0)
        put_text(scene->canvas, &room, INK_QUIET, "None is recorded before this time.");
    for (guint i = *first; i < parts->len && room.height > 0; i++) {
        const struct rl_call_part *part = &g_array_index(parts, struct rl_call_part, i);
        draw_part(scene, cut_top(&room, 1),
                  rl_model_site(dash->replay->model, dash->rank, part->site), part);
    }
}

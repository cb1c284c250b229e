#include "dash/player.h"

#include "base/clock.h"
#include "dash/input.h"
#include "text/units.h"

#define SHORTEST_PLAY (15 * RL_SECOND)
#define SEEK_SHARE 0.05
#define SLOWEST 1e-7
#define FASTEST 1e3

static void go_to_end(struct player *player)
{
    player->time = rl_replay_outcome(player->replay)->time;
    player->mode = player->replay->growing ? FOLLOWING : PAUSED;
}

struct player player_for(rl_replay *replay)
{
    struct player player = {.replay = replay};
    go_to_end(&player);
    return player;
}

double player_speed(const struct player *player)
{
    const struct rl_span focus = rl_replay_focus(player->replay);
    if (player->speed > 0)
        return player->speed;
    const double fitting = (double)(focus.to - focus.from) / SHORTEST_PLAY;
    const bool keeps_up = player->replay->growing && player->replay->model->machine == NULL;
    return keeps_up ? 1 : round_number(CLAMP(fitting, SLOWEST, 1));
}

void player_advance(struct player *player, uint64_t elapsed)
{
    if (player->mode == PLAYING) {
        const double step = (double)elapsed * player_speed(player) + player->remainder;
        player->time += (uint64_t)step;
        player->remainder = step - (double)(uint64_t)step;
    }
    if (player->mode == FOLLOWING ||
        (player->mode == PLAYING && player->time >= rl_replay_focus(player->replay).to))
        go_to_end(player);
}

void player_pause_at(struct player *player, uint64_t time)
{
    player->time = MIN(time, player->replay->duration);
    player->mode = PAUSED;
}

double player_progress(const struct player *player)
{
    const struct rl_span focus = rl_replay_focus(player->replay);
    if (player->time >= focus.to)
        return 1;
    return player->time <= focus.from
               ? 0
               : (double)(player->time - focus.from) / (double)(focus.to - focus.from);
}

void player_seek(struct player *player, double progress)
{
    const struct rl_span focus = rl_replay_focus(player->replay);
    if (progress >= 1 - 1e-6) {
        go_to_end(player);
        return;
    }
    player->time = focus.from + (uint64_t)(MAX(progress, 0) * (double)(focus.to - focus.from));
    if (player->mode == FOLLOWING)
        player->mode = PAUSED;
}

static void toggle(struct player *player)
{
    if (player->mode == PAUSED && player_progress(player) >= 1 && !player->replay->growing)
        player_seek(player, 0);
    player->mode = player->mode == PAUSED ? PLAYING : PAUSED;
}

static void step(struct player *player, enum rl_direction direction)
{
    uint64_t time = player->time;
    const struct rl_span focus = rl_replay_focus(player->replay);
    if (rl_replay_find_message(player->replay, &time, direction) && time >= focus.from &&
        time <= focus.to)
        player_pause_at(player, time);
    else if (direction == RL_FORWARD)
        go_to_end(player);
    else
        player_pause_at(player, focus.from);
}

bool player_press(struct player *player, int key)
{
    if (key == ' ')
        toggle(player);
    else if (key == ',' || key == '.')
        step(player, key == '.' ? RL_FORWARD : RL_BACK);
    else if (key == '[' || key == ']')
        player_seek(player, player_progress(player) + (key == ']' ? SEEK_SHARE : -SEEK_SHARE));
    else if (key == '<' || key == '>')
        player->speed =
            round_number(CLAMP(player_speed(player) * (key == '>' ? 1.5 : 0.35), SLOWEST, FASTEST));
    else if (key == HOME || key == 'g' || key == END || key == 'G')
        player_seek(player, key == END || key == 'G');
    else
        return false;
    return true;
}

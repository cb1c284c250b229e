/* Where in a run the dashboard is looking, and how that moves with the clock. */
#ifndef RL_DASH_PLAYER_H
#define RL_DASH_PLAYER_H

#include "model/replay.h"

enum play_mode {
    PAUSED,
    PLAYING,
    FOLLOWING, /* at the end of a run that is still going */
};

struct player {
    rl_replay *replay;
    enum play_mode mode;
    uint64_t time;
    double speed;     /* the run's seconds in one of the viewer's; 0 until it is chosen */
    double remainder; /* of a nanosecond */
};

/* Starts at the end, where the whole run is in sight. */
struct player player_for(rl_replay *replay);

/* Lets `elapsed` of the viewer's nanoseconds pass. */
void player_advance(struct player *player, uint64_t elapsed);

/* False if the key is not one of the player's. */
bool player_press(struct player *player, int key);

void player_pause_at(struct player *player, uint64_t time);

/* The speed that was chosen, or else one that can be followed by eye. */
double player_speed(const struct player *player);

/* How far through the focus it is, from 0 to 1, and the reverse. */
double player_progress(const struct player *player);
void player_seek(struct player *player, double progress);

#endif

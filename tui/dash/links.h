/* The state of the nodes and links that the Topology view draws, in any shape. */
#ifndef RL_DASH_LINKS_H
#define RL_DASH_LINKS_H

#include "dash/dash.h"

enum link {
    UNUSED,
    IDLE,
    LIT,
    STUCK,
    LINK_KINDS
};

extern const enum ink link_inks[LINK_KINDS];

/* The link from group a to group b is at a * groups.count + b. Free the result. */
enum link *links_of(const struct scene *scene, struct grouping groups);

/* Centred on `point`. Returns the cells that it takes. */
struct rect draw_node(const struct scene *scene, struct grouping groups, int group,
                      struct point point);

#endif

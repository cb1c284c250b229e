/* The element types of the arrays that pass between a stage's judge and its driver. */
#ifndef RANKLAB_VALUES_H
#define RANKLAB_VALUES_H

typedef enum rl_type {
    RL_INT,
    RL_DOUBLE,
    RL_FLOAT,
    RL_INT64,
    RL_BYTE,
} rl_type;

#endif

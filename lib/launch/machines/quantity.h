/* A number with its unit, as people type it: 5 us, 8 Gb/s, 32 KiB. */
#ifndef RL_MACHINES_QUANTITY_H
#define RL_MACHINES_QUANTITY_H

enum rl_dimension {
    RL_SECONDS,
    RL_BYTES,
    RL_BYTES_A_SECOND,
    RL_HERTZ,
    RL_FLOPS,
};

/* NULL if all is well. Otherwise what is wrong, to follow a key's name. Free the result. */
char *rl_read_quantity(const char *text, enum rl_dimension dimension, double *value);

/* In the largest unit that leaves 1 or more, to so many digits. Free the result. */
char *rl_quantity_text(double value, enum rl_dimension dimension, int digits);

#endif

/* The simulated network of stage 4.4, as the judge describes it to the driver. */
#ifndef NETWORK_H
#define NETWORK_H

#define CONNECTING 5e-3 /* seconds, which the first trip takes on top */

enum {
    T_S,
    T_W,
    CLOCK, /* its first reading */
    NUMBERS,
};

#endif

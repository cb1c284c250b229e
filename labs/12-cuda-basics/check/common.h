/* How a judge lays out the numbers that its driver turns into the structs of lab.h. */
#ifndef COMMON_H
#define COMMON_H

enum fact {
    SMS,
    CLOCK_KHZ,
    MEMORY_KHZ,
    BUS_BITS,
    FACTS
};

#endif

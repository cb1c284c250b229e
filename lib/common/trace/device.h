/* Between a probe and the GPU simulator, whose device addresses no real library can follow. */
#ifndef RL_TRACE_DEVICE_H
#define RL_TRACE_DEVICE_H

#include <stddef.h>
#include <stdint.h>

enum rl_device_use {
    RL_DEVICE_READ,
    RL_DEVICE_WRITE,
    RL_DEVICE_OPEN,         /* to other ranks, whose accesses this process does not see */
    RL_DEVICE_OPEN_AS_HOST, /* likewise, by a program that says that it is host memory */
};

/*
 * Where the simulator keeps the bytes that the program knows by `address`, or `address` itself if
 * they are not the simulator's. A use that a GPU would not allow is a finding at `site`.
 * Weak, because only a program built for the simulator has it.
 */
__attribute__((weak, visibility("default"))) void *
rl_device_bytes(const void *address, size_t bytes, enum rl_device_use use, uint32_t site);

/* The other way: the call that is filling this byte, or 0. Weak, because only a probe has it. */
__attribute__((weak, visibility("default"))) uint32_t rl_filler_of(const void *address);

#endif

#include "trace/block.h"

#include <fcntl.h>
#include <limits.h>
#include <linux/futex.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

struct rl_block *rl_block_map(const char *directory, int rank, bool create)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, RL_BLOCK_PATH, directory, rank);
    const int file = open(path, O_RDWR | O_CLOEXEC | (create ? O_CREAT | O_EXCL : 0), 0600);
    if (file < 0)
        return NULL;
    void *block = MAP_FAILED;
    if (!create || ftruncate(file, sizeof(struct rl_block)) == 0)
        block = mmap(NULL, sizeof(struct rl_block), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    return block == MAP_FAILED ? NULL : block;
}

void rl_block_unmap(struct rl_block *block)
{
    munmap(block, sizeof *block);
}

void rl_block_pass(struct rl_block *block, enum rl_hold point)
{
    for (uint32_t hold; (hold = block->hold) >= point;)
        syscall(SYS_futex, &block->hold, FUTEX_WAIT, hold, NULL, NULL, 0);
}

void rl_block_hold(struct rl_block *block, enum rl_hold hold)
{
    block->hold = hold;
    syscall(SYS_futex, &block->hold, FUTEX_WAKE, INT_MAX, NULL, NULL, 0);
}

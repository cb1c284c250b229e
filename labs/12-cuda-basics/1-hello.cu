/*
 * Stage 12.1: hello. Write a whole CUDA program in which ten GPU threads each print one line,
 *
 *     hello from thread 7
 *
 * with their own numbers, 0 to 9. The lines may come in any order.
 */
#include <stdio.h>

/* Your kernel goes here. */

int main(void)
{
    /* Launch it here, and wait for it. */
    return 0;
}

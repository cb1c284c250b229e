#include "../lab.h"

#include <ranklab/stage.h>

int main(void)
{
    while (rl_next_case()) {
        double *matrix = rl_doubles("matrix");
        if (matrix == NULL)
            continue;
        const int *shape = rl_ints("top, left, rows, columns");
        const struct block block = {shape[0], shape[1], shape[2], shape[3]};
        if (rl_ints("destination") != NULL)
            send_block(matrix, rl_int("width"), block, rl_int("destination"));
        else
            receive_block(matrix, rl_int("width"), block, rl_int("source"));
    }
    return 0;
}

#include "common.h"

static void run(struct setting *setting)
{
    run_tasks(&setting->job, setting->a.room, setting->b.room);
}

int main(void)
{
    return drive(run);
}

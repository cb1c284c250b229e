#include "timer.h"
#include <sys/time.h>

double read_timer()
{
    timeval now;
    gettimeofday(&now, nullptr);
    return now.tv_sec + 1e-6 * now.tv_usec;
}

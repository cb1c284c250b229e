#ifndef TIMER_H
#define TIMER_H
double read_timer();
#endif

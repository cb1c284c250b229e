/* The right line through some samples, about their weighted means. */
#ifndef FIT_H
#define FIT_H

static inline void fit_line(const double *bytes, const double *seconds, int count, double *t_s,
                            double *t_w)
{
    double total = 0, mean_bytes = 0, mean_seconds = 0, rise = 0, run = 0;
    for (int i = 0; i < count; i++)
        total += 1 / (seconds[i] * seconds[i]);
    for (int i = 0; i < count; i++) {
        mean_bytes += bytes[i] / (seconds[i] * seconds[i] * total);
        mean_seconds += 1 / (seconds[i] * total);
    }
    for (int i = 0; i < count; i++) {
        const double across = (bytes[i] - mean_bytes) / seconds[i];
        rise += across * (seconds[i] - mean_seconds) / seconds[i];
        run += across * across;
    }
    *t_w = rise / run;
    *t_s = mean_seconds - *t_w * mean_bytes;
}

#endif

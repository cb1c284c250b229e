/* The axes of ranklab scale's plots. Over a wide range they are logarithmic, and the ideal
 * straight. */
#include "cli/scale.h"

#include "text/units.h"

#include <math.h>

#define SLACK 1e-9

enum {
    WIDE_RANGE = 16, /* from the least value to the greatest */
    MOST_LOG_INTERVALS = 5
};

bool is_plotted(const struct scaling *scaling, int row)
{
    EACH_SERIES (series, scaling)
        if (!series->rows[row].failed)
            return true;
    return false;
}

static void widen(struct axis *axis, double value)
{
    axis->low = fmin(axis->low, value);
    axis->high = fmax(axis->high, value);
}

static struct axis linear_axis(double most, int intervals)
{
    const double step = round_number(most / 5);
    return (struct axis){0, step * ceil(most / step - SLACK), false, intervals};
}

/* Its ticks are whole powers of `base`. */
static struct axis log_axis(struct axis range, double base)
{
    const double low = floor(log(range.low) / log(base) + SLACK);
    const double powers = fmax(ceil(log(range.high) / log(base) - SLACK) - low, 1);
    const double step = ceil(powers / MOST_LOG_INTERVALS), intervals = ceil(powers / step);
    return (struct axis){pow(base, low), pow(base, low + intervals * step), true, (int)intervals};
}

struct axes axes_for(const struct scaling *scaling, enum quantity quantity, int intervals)
{
    struct axis ranks = {.low = INFINITY}, values = {.low = INFINITY};
    EACH_SERIES (series, scaling) {
        EACH_RESULT (row, series, scaling) {
            widen(&ranks, row->ranks);
            widen(&values, row->values[quantity]);
            widen(&values, ideal_value(scaling, quantity, row->ranks));
        }
    }
    ranks.is_log = ranks.high >= WIDE_RANGE * ranks.low;
    const bool is_wide = values.high >= (WIDE_RANGE - SLACK) * values.low;
    if (quantity == EFFICIENCY || !ranks.is_log || !is_wide)
        return (struct axes){ranks, linear_axis(values.high, intervals)};
    return (struct axes){ranks, log_axis(values, quantity == TIME ? 10 : 2)};
}

double axis_tick(struct axis axis, int number)
{
    const double share = (double)number / axis.intervals;
    if (axis.is_log)
        return axis.low * pow(axis.high / axis.low, share);
    return axis.low + (axis.high - axis.low) * share;
}

static double share_of(struct axis axis, double value)
{
    if (axis.high <= axis.low)
        return 0.5;
    if (axis.is_log)
        return log(value / axis.low) / log(axis.high / axis.low);
    return (value - axis.low) / (axis.high - axis.low);
}

struct point plot_point(struct axes axes, struct rect area, double ranks, double value)
{
    const double across = share_of(axes.ranks, ranks), down = 1 - share_of(axes.values, value);
    return (struct point){area.x + (int)lround(across * (area.width - 1)),
                          area.y + (int)lround(down * (area.height - 1))};
}

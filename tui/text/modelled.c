/* What is said of a run on a modelled machine. */
#include "text/report.h"
#include "text/units.h"

const char *computing_note(bool is_counted)
{
    return is_counted ? "Computing was counted, so the time is the same on every run."
                      : "Computing was measured on this computer, since the program is prebuilt, "
                        "so the time varies. Give ranklab its source or its folder to have it "
                        "counted.";
}

void show_modelled_time(const struct rl_model *model)
{
    const struct rl_modelled_time time = rl_model_modelled_time(model);
    g_autofree char *machine = rl_escape_controls(model->machine, -1);
    say(HEADING, "\nModelled time:");
    if (!time.is_known) {
        say(PLAIN, " none on %s, since not every rank came to its end\n", machine);
        return;
    }
    say(PLAIN, " %s on %s, %s\n", seconds_label(time.seconds, MODELLED_DIGITS).text, machine,
        time.uses_mpi ? "from MPI_Init to MPI_Finalize" : "from start to end");
    say_wrapped(time.is_counted ? QUIET : CAUTION, 2, computing_note(time.is_counted));
}

#include "../lab.h"

#include <ranklab/stage.h>

int main(void)
{
    /* The same start everywhere: a site's own files, or the shell, may have chosen already. */
    unsetenv("OMPI_MCA_coll"); /* a quick launch leaves out `tuned`, which UCC must outbid */
    setenv("OMPI_MCA_pml", "ob1", 1);
    setenv("OMPI_MCA_coll_ucc_enable", "0", 1);
    setenv("OMPI_MCA_coll_ucc_priority", "10", 1);
    setenv("OMPI_MCA_coll_hcoll_enable", "0", 1);
    choose_layers();
    while (rl_next_case())
        smooth_and_sum(rl_doubles("own"), rl_doubles("sum"), (int)rl_count("own"));
    return 0;
}

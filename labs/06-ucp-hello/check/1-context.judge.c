#include <ranklab/judge.h>

void rl_judge_prepare(rl_case *c)
{
    static const char *const choices[] = {"sm,self", "tcp,self", "pigeon"};
    rl_describe(c, "transports = \"%s\"", choices[c->size]);
    rl_tell_all(c, "choice", c->size);
}

void rl_judge_assess(rl_case *c)
{
    rl_require_release(c, "ucp_config_read", "ucp_config_release");
}

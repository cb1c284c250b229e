/* ranklab cc, c++ and nvcc: compilers for any build system, which add ranklab's checks. */
#include "cli/commands.h"
#include "compile/arguments.h"
#include "export/output.h"
#include "project/project.h"
#include "text/report.h"

/* Build systems ask, and look for the second line's last words. */
#define NVCC_VERSION                                    \
    "nvcc: ranklab's stand-in, for its GPU simulator\n" \
    "Cuda compilation tools, release 11.0, V11.0.0\n"

static bool has_input(const rl_request *request)
{
    for (guint i = 0; !request->stops_at_objects && i < request->linker->len; i++)
        if (*(const char *)request->linker->pdata[i] != '-')
            return true;
    return request->sources->len > 0;
}

static bool check_output(const rl_request *request, GError **error)
{
    if (request->output != NULL && is_work(request->output))
        return rl_fail(error, RL_EXIT_BAD_INPUT, "will not overwrite %s", request->output);
    return !request->stops_at_objects || request->output == NULL || request->sources->len == 1 ||
           rl_fail(error, RL_EXIT_BAD_INPUT, "-c with -o takes one source file");
}

static enum rl_exit compile(struct invocation *call, rl_request *request, enum rl_syntax syntax,
                            GError **error)
{
    /* Only --help is ours: GLib would refuse the rest. */
    if (g_strcmp0(call->words[1], "--help") == 0)
        parse_options(call, NULL, error);
    request->by_own_rules = true;
    rl_request_enter_project(request);
    if (!rl_read_arguments(call->words + 1, syntax, request, error))
        return RL_EXIT_BAD_INPUT;
    if (syntax == RL_GCC_SYNTAX && (request->is_query || !has_input(request)))
        return rl_request_pass_on(request, call->words + 1, error);
    if (request->is_query && !has_input(request)) {
        fputs(NVCC_VERSION, stdout);
        return RL_EXIT_PASSED;
    }
    if (request->is_query || !has_input(request))
        return rl_fail(error, RL_EXIT_BAD_INPUT, "usage: ranklab nvcc [-c] [-o OUTPUT] FILE.cu...");
    if (!check_output(request, error) || !rl_request_add_run_options(request, error))
        return RL_EXIT_BAD_INPUT;
    g_autoptr(rl_scratch) scratch = rl_scratch_new(error);
    struct rl_compiled built;
    if (scratch == NULL || !rl_request_build(request, scratch, &built, error))
        return RL_EXIT_CANNOT_RUN;
    g_autofree char *log = built.log;
    show_warnings(log);
    return built.succeeded ? RL_EXIT_PASSED : RL_EXIT_FAILED;
}

enum rl_exit command_cc(struct invocation *call, GError **error)
{
    g_autoptr(rl_request) request = rl_request_new(RL_CHECKED_OBJECT);
    return compile(call, request, RL_GCC_SYNTAX, error);
}

enum rl_exit command_cxx(struct invocation *call, GError **error)
{
    g_autoptr(rl_request) request = rl_request_new(RL_CHECKED_OBJECT);
    request->is_cxx = true;
    return compile(call, request, RL_GCC_SYNTAX, error);
}

enum rl_exit command_nvcc(struct invocation *call, GError **error)
{
    g_autoptr(rl_request) request = rl_request_new(RL_PLAIN_OBJECT);
    return compile(call, request, RL_NVCC_SYNTAX, error);
}

/* C: one call of the compiler, with the checks that a student's code always gets. */
#include "compile/language.h"
#include "support/paths.h"

/* A null pointer is left to crash, as students know it. Each error here always means a bug. */
#define CHECKED "-fsanitize=address " CAREFUL
#define CAREFUL                                                                               \
    "-O0 -g -fsanitize=undefined -fno-sanitize=null -fno-omit-frame-pointer " RL_OPENMP_FLAGS \
    "-Wall -Wextra -Wno-unused-parameter -Wno-sign-compare " POISON_LOCALS
#define C_ERRORS                                                                \
    "-Werror=implicit-function-declaration -Werror=incompatible-pointer-types " \
    "-Werror=int-conversion"
#if __GNUC__ >= 12
/* A forgotten value is then wrong every time. */
#define POISON_LOCALS "-ftrivial-auto-var-init=pattern "
#else
#define POISON_LOCALS ""
#endif

/*
 * gcc cannot instrument one file for both addresses and threads. Through -Wp only the compiler
 * proper hears of threads, so ThreadSanitizer's library is not linked and ours answers its calls.
 */
#define RACE_CHECKED "-Wp,-fsanitize=thread -Wl,--no-as-needed -lasan " CAREFUL

/*
 * Where Docker keeps addresses random, a newer kernel loads one program in four on top of an older
 * AddressSanitizer's heap, unless it has a place of its own.
 */
#define FIXED_ADDRESS "-no-pie "

/*
 * The program's own allocations go through lib/common/trace/allocations.c. The symbol tells the
 * probe of that, and that the debug information can be trusted.
 */
#define OWN_ALLOCATIONS                                                                          \
    "-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc,--wrap=posix_memalign " \
    "-Wl,--wrap=_Znwm,--wrap=_ZnwmSt11align_val_t,--wrap=_ZnwmRKSt9nothrow_t "                   \
    "-Wl,--wrap=_Znam,--wrap=_ZnamSt11align_val_t,--wrap=_ZnamRKSt9nothrow_t "                   \
    "-Wl,--defsym=rl_checked_build=1,--export-dynamic-symbol=rl_checked_build "

static const char *const flags[] = {
    [RL_CHECKED_PROGRAM] = CHECKED FIXED_ADDRESS OWN_ALLOCATIONS RL_RANK_CFLAGS,
    [RL_CHECKED_OBJECT] = CHECKED RL_RANK_CFLAGS " -c",
    [RL_PLAIN_OBJECT] = "-O1 -g -Wall -fPIC -c",
    [RL_FAST_PROGRAM] = "-O2 -g " RL_OPENMP_FLAGS RL_RANK_CFLAGS,
    [RL_PLUGIN] = "-O1 -g -Wall -shared -fPIC",
    [RL_RACE_CHECKED_PROGRAM] = RACE_CHECKED FIXED_ADDRESS OWN_ALLOCATIONS RL_RANK_CFLAGS,
};

static bool build_c(struct rl_build *build, const struct rl_compile *compile, const char *copy,
                    GError **error)
{
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    const bool is_cxx = !g_str_has_suffix(compile->path, ".c") && rl_is_source(compile->path);
    g_strv_builder_add_many(command, is_cxx ? RL_CXX : RL_CC, "-pipe", "-pthread",
                            "-fdiagnostics-color=never", NULL);
    if (strstr(flags[compile->product], "-fsanitize") != NULL) {
        g_autofree char *overlay = rl_checkout_path("lib/runtime/overlay");
        g_strv_builder_add_many(command, "-isystem", overlay, NULL);
        rl_add_words(command, is_cxx ? "" : C_ERRORS);
    }
    rl_add_words(command, flags[compile->product]);
    g_strv_builder_add_many(command, copy, "-o", compile->output, NULL);
    rl_add_includes(command, compile);
    if (compile->options != NULL)
        g_strv_builder_addv(command, (const char **)compile->options);
    if (compile->linked != NULL)
        g_strv_builder_addv(command, (const char **)compile->linked);
    if (rl_is_program(compile->product))
        rl_add_rank_libraries(command);
    if (rl_is_program(compile->product) && is_cxx)
        rl_add_words(command, RL_MPI_CXX_LIBS);
    return rl_build_step(build, command, error);
}

const struct rl_language rl_language_c = {.suffix = ".c", .build = build_c};
const struct rl_language rl_language_cxx = {.suffix = ".cpp", .build = build_c};

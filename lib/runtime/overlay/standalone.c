/* Linked into what `ranklab cc` builds, which may be started with no ranklab to set it up. */

const char *__asan_default_options(void);

/* Open MPI leaves memory behind, for which every rank would fail as it ends. */
__attribute__((weak)) const char *__asan_default_options(void)
{
    return "detect_leaks=0";
}

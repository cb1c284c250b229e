/* Linked into a user's checked program, so that it also works with no ranklab to set it up. */

#include <stdio.h>

const char *__asan_default_options(void);

/* Open MPI leaves memory behind, for which every rank would fail as it ends. */
__attribute__((weak)) const char *__asan_default_options(void)
{
    return "detect_leaks=0";
}

/*
 * A std::ofstream with a null name fails to open, and courses' skeletons count on that where no
 * output is asked for. AddressSanitizer's own fopen64 would crash, though its fopen does not.
 */
__attribute__((weak)) FILE *fopen64(const char *restrict filename, const char *restrict modes)
{
    return fopen(filename, modes);
}

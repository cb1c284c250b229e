/* Each file adds its tests to one list, which main.c runs. */
#ifndef RL_TESTS_SUITE_H
#define RL_TESTS_SUITE_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

void add_test(struct CMUnitTest test);

#define assert_contains(text, words)                                                       \
    do {                                                                                   \
        const char *whole = (text);                                                        \
        if (whole == NULL || strstr(whole, words) == NULL)                                 \
            fail_msg("\"%s\" is missing from: %s", words, whole != NULL ? whole : "NULL"); \
    } while (0)

#define TEST(name)                                            \
    static void name(void **state);                           \
    __attribute__((constructor)) static void add_##name(void) \
    {                                                         \
        add_test((struct CMUnitTest)cmocka_unit_test(name));  \
    }                                                         \
    static void name(__attribute__((unused)) void **state)

#endif

#include "source.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint64_t state;
static int lines, depth;
static struct {
    const char *fault, *these, *those;
} mutants[256];
static int mutant_count;

void seed_draws(unsigned long seed)
{
    state = seed;
}

/* SplitMix64, whose neighbouring seeds are unrelated. */
int draw(int choices)
{
    uint64_t bits = state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return (int)((bits ^ bits >> 31) % (uint64_t)choices);
}

bool one_in(int cases)
{
    return draw(cases) == 0;
}

__attribute__((format(printf, 1, 0))) static const char *keep(const char *format, va_list arguments)
{
    static char arena[1 << 20];
    static size_t used;
    char *start = arena + used;
    used += (size_t)vsnprintf(start, sizeof arena - used, format, arguments) + 1;
    if (used >= sizeof arena)
        abort();
    return start;
}

const char *text(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *kept = keep(format, arguments);
    va_end(arguments);
    return kept;
}

int emit(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *rest = keep(format, arguments);
    va_end(arguments);
    while (*rest != '\0') {
        const int length = (int)strcspn(rest, "\n");
        depth -= *rest == '}';
        printf("%*s%.*s\n", length > 0 ? 4 * depth : 0, "", length, rest);
        depth += length > 0 && rest[length - 1] == '{';
        lines++;
        rest += length + (rest[length] == '\n');
    }
    return lines;
}

int emit_if(const char *condition, const char *statements)
{
    if (*statements == '\0')
        return lines;
    emit("if (%s) {\n%s", condition, statements);
    return emit("}") - 1;
}

int emit_on(int rank, const char *statements)
{
    return emit_if(text("rank == %d", rank), statements);
}

int new_mutant(const char *fault)
{
    if (++mutant_count == sizeof mutants / sizeof *mutants)
        abort();
    mutants[mutant_count].fault = fault;
    return mutant_count;
}

int next_mutant(void)
{
    return mutant_count + 1;
}

const char *unless(int mutant, const char *statements)
{
    if (mutant == 0)
        return statements;
    return text("if (mutant != %d) {\n%s\n}", mutant, statements);
}

const char *only_in(int mutant, const char *statements)
{
    if (mutant == 0)
        return "";
    return text("if (mutant == %d) {\n%s\n}", mutant, statements);
}

void racing_lines(const char *these, const char *those)
{
    for (int m = mutant_count; m > 0 && mutants[m].these == NULL; m--) {
        mutants[m].these = these;
        mutants[m].those = those;
    }
}

void list_mutants(void)
{
    for (int m = 1; m <= mutant_count; m++)
        emit("// mutant %d [%s] [%s] %s", m, mutants[m].these, mutants[m].those, mutants[m].fault);
}

/* Seeded choices, and the text of the program that is being written. */
#ifndef RACES_SOURCE_H
#define RACES_SOURCE_H

#include <stdbool.h>

#define PRINTF __attribute__((format(printf, 1, 2)))

/* Draw at most once in a call's arguments, or a seed's program would depend on the compiler. */
void seed_draws(unsigned long seed);
int draw(int choices);
bool one_in(int cases);

/* The text lasts as long as the generator. */
PRINTF const char *text(const char *format, ...);

/* Prints lines, indented by their braces, and returns the number of the last. */
PRINTF int emit(const char *format, ...);
int emit_if(const char *condition, const char *statements);
int emit_on(int rank, const char *statements);

/* The program's argument picks a mutant by its number. Number 0 is the correct program. */
int new_mutant(const char *fault);
int next_mutant(void);

/* For "statements, unless this is the mutant"; plain statements if the mutant is 0. */
const char *unless(int mutant, const char *statements);
const char *only_in(int mutant, const char *statements);

/* In each mutant since the last call, a line of one list races with a line of the other. */
void racing_lines(const char *these, const char *those);
void list_mutants(void);

#endif

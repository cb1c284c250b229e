/* What all steps share: their frame, and an access with its buffer and the check of its values. */
#include "program.h"

#include <stdlib.h>

enum storage {
    STATIC,
    STACK,
    HEAP,
    STORAGES
};

bool is_local(const struct access *access)
{
    return access->kind == LOAD || access->kind == STORE;
}

bool writes(const struct access *access)
{
    return access->kind != GET && access->kind != LOAD;
}

const char *type_of(const struct access *access)
{
    return access->other_type ? "other_word" : "word";
}

int other_rank(int one, int another)
{
    int rank;
    do
        rank = draw(program.ranks);
    while (rank == one || rank == another);
    return rank;
}

int new_flags(int count)
{
    program.flags += count;
    if (program.flags > FLAG_WORDS)
        abort();
    return DATA_WORDS + program.flags - count;
}

struct access new_access(const struct step *step, enum kind kind, int rank, const char *name)
{
    struct access access = {.step = step, .kind = kind, .rank = rank, .name = name};
    access.variant = draw(1 << 16);
    access.count = step->count;
    int skipped = 0;
    if (!writes(&access) && one_in(2)) {
        skipped = draw(step->count);
        access.count = 1 + draw(step->count - skipped);
    }
    access.at = text("%d", step->at + skipped);
    access.buffer = text("&%s[%d * round]", name, access.count);
    return access;
}

static enum storage storage_of(const struct access *access)
{
    return (enum storage)(access->variant / 64 % STORAGES);
}

static const char *each_word(const struct access *access, const char *statement)
{
    return text(
        "for (int round = 0; round < %d; round++) {\nfor (int i = 0; i < %d; i++) {\n%s\n}\n}",
        access->step->rounds, access->count, statement);
}

static const char *value_after(const struct access *access, const char *done)
{
    const struct step *step = access->step;
    return text("(word)(%d + %s + i + %d * (%s))", step->value - step->at, access->at, STRIDE,
                done);
}

/* Each round has its own part of the buffer, so that only the range is ever raced for. */
void prepare(const struct access *access, const char *done)
{
    const int words = access->step->rounds * access->count;
    if (storage_of(access) == HEAP)
        emit("word *%s = calloc(%d, sizeof(word));", access->name, words);
    else
        emit("%sword %s[%d] = {0};", storage_of(access) == STATIC ? "static " : "", access->name,
             words);
    if (!is_local(access))
        emit("%s", program.api->declare(access));
    if (!writes(access))
        return;
    const char *value = text("%d", STRIDE);
    if (access->kind == PUT || access->kind == STORE)
        value = value_after(access, text("%s + 1", done));
    emit("%s",
         each_word(access, text("%s[%d * round + i] = %s;", access->name, access->count, value)));
}

const char *perform(const struct access *access)
{
    if (!is_local(access))
        return program.api->issue(access);
    const char *memory = access->step->memory, *name = access->name, *at = access->at;
    const int count = access->count;
    if (access->variant % 3 == 0) {
        const char *range = text("&%s[%s]", memory, at);
        if (access->kind == LOAD)
            return text("memcpy(%s, %s, %d * sizeof(word));", access->buffer, range, count);
        return text("memcpy(%s, %s, %d * sizeof(word));", range, access->buffer, count);
    }
    const char *loop = "", *own = text("%s[round]", name), *shared = text("%s[%s]", memory, at);
    if (count > 1) {
        loop = text("for (int i = 0; i < %d; i++) ", count);
        own = text("%s[%d * round + i]", name, count);
        shared = text("%s[%s + i]", memory, at);
    }
    if (access->kind == LOAD)
        return text("%s%s = %s;", loop, own, shared);
    return text("%s%s = %s;", loop, shared, own);
}

void conclude(const struct access *access, const char *done)
{
    if (!writes(access))
        emit_on(access->rank,
                each_word(access, text("CHECK(%s[%d * round + i] == %s);", access->name,
                                       access->count, value_after(access, done))));
    if (storage_of(access) == HEAP)
        emit("free(%s);", access->name);
}

void begin_step(const struct step *step, const char *title)
{
    emit("\n// %s\n{", title);
    emit_on(step->owner, text("for (int i = 0; i < %d; i++) %s[%d + i] = %d + i;", step->count,
                              step->memory, step->at, step->value));
}

void open_step(const struct step *step)
{
    emit("barrier();\n%s", program.api->open(step));
}

void close_step(const struct step *step)
{
    emit("%s", program.api->close(step));
    emit("barrier();");
}

void end_step(const struct step *step, int writes_done)
{
    emit_on(step->owner,
            text("for (int i = 0; i < %d; i++) CHECK(%s[%d + i] == (word)(%d + i));", step->count,
                 step->memory, step->at, step->value + STRIDE * writes_done));
    emit("}");
}

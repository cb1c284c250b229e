/* Brackets and semicolons are enough for this. A loop that a macro hides is not seen. */
#include "run/loops.h"

#include "support/regex.h"
#include "trace/record.h"

/* A loop that meets all the ranks is one of steps, and one that writes to them does more than wait.
 */
#define MEETS "(?<!i)barrier|win_fence|(?<!i)(?<!iall)reduce|(?<!i)bcast|next_case"
#define TELLS "(?<![a-z])r?put(?![a-z])|fi_(inject|write)|accumulate *\\(|send"
#define POLLS "progress|cq_read|cntr_read|win_sync|win_flush|iprobe|sleep|yield"
#define PLACE "(\\w+(?:\\[\\w+\\]|(?:->|\\.)\\w+)*)"
#define STEPS "(?|" PLACE "[\\s)]*(?:\\+\\+|--|[-+]=\\s*\\d)|(?:\\+\\+|--)[\\s(*]*" PLACE ")"

/* A statement that counts in memory, as `(*next)++` does. */
#define COUNTS                                                               \
    "(\\)|\\]|->\\w+)\\s*(\\+\\+|--)|(\\+\\+|--)\\s*(\\(?\\*|\\w+(\\[|->))|" \
    "(\\]|\\*\\w+|->\\w+)\\s*[-+]=\\s*\\d"

enum {
    MAX_DEPTH = 256 /* of statements with no braces */
};

struct statement {
    size_t start, end;
    size_t condition_start, condition_end;
    uint32_t flags; /* of a loop, for a place directly in it */
};

struct rl_loops {
    char *code;
    GArray *line_starts;
    GArray *statements; /* outer ones first */
};

/* Comments, literals and directives become spaces. */
static char *only_code(const char *source)
{
    char *code = g_strdup(source);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(rl_regex("//.*|/\\*(?s:.*?)\\*/|\"(?:\\\\.|[^\"\\\\\\n])*+\"|"
                           "'(?:\\\\.|[^'\\\\\\n])*+'|^[ \\t]*#(?:.*\\\\\\n)*+.*",
                           G_REGEX_MULTILINE | G_REGEX_RAW),
                  source, 0, &match);
    for (int from, to; g_match_info_matches(match); g_match_info_next(match, NULL))
        if (g_match_info_fetch_pos(match, 0, &from, &to))
            memset(code + from, ' ', (size_t)(to - from));
    return code;
}

static const char *past_spaces(const char *at)
{
    return at + strspn(at, " \t\n\r\f\v");
}

static bool is_in_word(char c)
{
    return g_ascii_isalnum(c) || c == '_';
}

static bool has_word(const char *at, const char *word)
{
    return g_str_has_prefix(at, word) && !is_in_word(at[strlen(word)]);
}

/* Past the bracket that closes the one at `at`, or with a `last` character, past that. */
static const char *past_group(const char *at, char last)
{
    int depth = 0;
    for (; *at != '\0'; at++) {
        depth += (*at == '(' || *at == '{') - (*at == ')' || *at == '}');
        if (depth < 0 || (depth == 0 && (last == '\0' || *at == last)))
            return at + (depth == 0);
    }
    return at;
}

static const char *opening_of(const char *at)
{
    return at + strcspn(at, "(");
}

static const char *past_statement(const char *at, int depth)
{
    at = past_spaces(at);
    if (*at == '{' || depth > MAX_DEPTH)
        return past_group(at, '\0');
    if (has_word(at, "do"))
        return past_group(past_statement(at + strlen("do"), depth + 1), ';');
    const bool is_if = has_word(at, "if");
    if (!is_if && !has_word(at, "for") && !has_word(at, "while") && !has_word(at, "switch"))
        return past_group(at, ';');
    const char *end = past_statement(past_group(opening_of(at), '\0'), depth + 1);
    if (is_if && has_word(past_spaces(end), "else"))
        return past_statement(past_spaces(end) + strlen("else"), depth + 1);
    return end;
}

/* A `for` whose counter is used for nothing else counts tries, and not elements or steps. */
static bool counts_tries(const char *text)
{
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(rl_regex("^for\\s*\\([^;=]*?(\\w+)\\s*=", G_REGEX_RAW), text, 0, &match))
        return false;
    g_autofree char *counter = g_match_info_fetch(match, 1);
    int uses = 0;
    for (const char *at = text + 1; *at != '\0'; at++)
        uses += !is_in_word(at[-1]) && has_word(at, counter);
    return uses <= 3;
}

/* A `while` that moves its own condition on in every pass is a `for` by another name. */
static bool steps_by_itself(const char *text, const char *head)
{
    g_autoptr(GMatchInfo) match = NULL;
    if (!has_word(text, "while") ||
        rl_matches("\\b(break|continue|return|goto)\\b", text, G_REGEX_RAW) ||
        !g_regex_match(rl_regex("^\\W*" PLACE "[^&|]*$", G_REGEX_RAW), head, 0, &match))
        return false;
    g_autofree char *name = g_match_info_fetch(match, 1);
    const char *at = past_spaces(past_group(opening_of(text), '\0'));
    at += *at == '{';
    for (const char *end; (end = past_statement(at, 0)) > past_spaces(at); at = end) {
        g_autofree char *statement = g_strndup(at, (size_t)(end - at));
        if (rl_matches("\\b(if|for|while|switch)\\b", statement, G_REGEX_RAW))
            continue;
        g_autoptr(GMatchInfo) steps = NULL;
        g_regex_match(rl_regex(STEPS, G_REGEX_RAW), statement, 0, &steps);
        g_autofree char *stepped = g_match_info_fetch(steps, 1);
        if (stepped != NULL && g_ascii_strcasecmp(stepped, name) == 0)
            return true;
    }
    return false;
}

static uint32_t flags_of_loop(const char *start, const char *end, const char *head)
{
    g_autofree char *text = g_ascii_strdown(start, end - start);
    const bool is_counted = has_word(start, "for") ? !rl_matches(";\\s*\\)$", head, G_REGEX_RAW)
                                                   : steps_by_itself(text, head);
    const bool gives_up = is_counted && has_word(start, "for") &&
                          rl_matches("&&|\\b(break|return)\\b", text, G_REGEX_RAW) &&
                          (rl_matches(POLLS, text, G_REGEX_RAW) || counts_tries(text));
    if ((is_counted && !gives_up) || rl_matches(MEETS, text, G_REGEX_RAW))
        return RL_SITE_IN_LOOP;
    return RL_SITE_IN_LOOP | RL_SITE_IN_OPEN_LOOP |
           (rl_matches(TELLS, text, G_REGEX_RAW) ? 0 : RL_SITE_IN_WAITING_LOOP);
}

/* The `while` that ends a `do` is taken for a loop of its own too, which holds its condition. */
static struct statement statement_at(const char *code, const char *at)
{
    const bool is_do = has_word(at, "do");
    const char *opening = is_do ? at : opening_of(at);
    const char *closing = is_do ? at : past_group(opening, '\0');
    struct statement statement = {(size_t)(at - code), (size_t)(closing - code),
                                  (size_t)(opening - code),
                                  .condition_end = (size_t)(closing - code)};
    if (has_word(at, "if"))
        return statement;
    const char *end = past_statement(at, 0);
    g_autofree char *head = g_strndup(opening, (size_t)(closing - opening));
    statement.end = (size_t)(end - code);
    statement.flags = flags_of_loop(at, end, head);
    return statement;
}

struct rl_loops *rl_loops_of(const char *source)
{
    struct rl_loops *loops = g_new(struct rl_loops, 1);
    loops->line_starts = g_array_new(false, false, sizeof(size_t));
    loops->statements = g_array_new(false, false, sizeof(struct statement));
    const char *code = loops->code = only_code(source);
    for (size_t at = 0; code[at] != '\0'; at++) {
        if (at == 0 || source[at - 1] == '\n')
            g_array_append_val(loops->line_starts, at);
        const char *word = code + at;
        if (!g_ascii_islower(*word) || (at > 0 && is_in_word(word[-1])))
            continue;
        if (has_word(word, "if") || has_word(word, "for") || has_word(word, "while") ||
            has_word(word, "do")) {
            const struct statement statement = statement_at(code, word);
            g_array_append_val(loops->statements, statement);
        }
    }
    return loops;
}

void rl_loops_free(struct rl_loops *loops)
{
    g_array_unref(loops->line_starts);
    g_array_unref(loops->statements);
    g_free(loops->code);
    g_free(loops);
}

static bool is_in_count(const char *code, size_t at)
{
    size_t start = at;
    while (start > 0 && strchr(";{}", code[start - 1]) == NULL)
        start--;
    g_autofree char *statement = g_strndup(code + start, strcspn(code + start, ";{}"));
    return rl_matches(COUNTS, statement, G_REGEX_RAW);
}

uint32_t rl_loops_around(const struct rl_loops *loops, int line, int column)
{
    if (line < 1 || (guint)line > loops->line_starts->len)
        return 0;
    const size_t at =
        g_array_index(loops->line_starts, size_t, line - 1) + (size_t)MAX(column, 1) - 1;
    uint32_t flags = RL_SITE_SOURCE_READ;
    for (guint i = 0; i < loops->statements->len; i++) {
        const struct statement *statement = &g_array_index(loops->statements, struct statement, i);
        if (at < statement->start || at >= statement->end)
            continue;
        if (statement->flags != 0)
            flags = (flags & ~(uint32_t)RL_SITE_IN_WAITING_LOOP) | statement->flags;
        if (statement->condition_start <= at && at < statement->condition_end)
            flags |= RL_SITE_IN_CONDITION;
    }
    if ((flags & RL_SITE_IN_OPEN_LOOP) && !(flags & RL_SITE_IN_CONDITION) &&
        is_in_count(loops->code, at))
        flags &= ~(uint32_t)(RL_SITE_IN_WAITING_LOOP | RL_SITE_IN_OPEN_LOOP);
    return flags;
}

/* Passes the ranks' output on as it comes, without letting their lines run into each other. */
#include "text/report.h"

enum {
    LONGEST_LINE = 1 << 20
};

static void print_lines(const struct live_output *output, int rank, enum rl_stream stream,
                        GString *partial, size_t length)
{
    FILE *out = stream == RL_STDOUT ? stdout : stderr;
    g_autofree char *text = rl_escape_controls(partial->str, (gssize)length);
    g_string_erase(partial, 0, (gssize)length);
    for (const char *line = text; *line != '\0';) {
        const int width = (int)strcspn(line, "\n");
        if (output->labelled)
            fprintf(out, "[%d] ", rank);
        fprintf(out, "%.*s\n", width, line);
        line += width + (line[width] == '\n');
    }
    fflush(out);
}

void live_output_add(struct live_output *output, int rank, enum rl_stream stream, const char *bytes,
                     size_t length)
{
    GString **partial = &output->partial[rank][stream];
    if (*partial == NULL)
        *partial = g_string_new("");
    g_string_append_len(*partial, bytes, (gssize)length);
    const char *line_end = memrchr(bytes, '\n', length);
    if (line_end != NULL)
        print_lines(output, rank, stream, *partial,
                    (*partial)->len - (size_t)(bytes + length - line_end - 1));
    else if ((*partial)->len > LONGEST_LINE)
        print_lines(output, rank, stream, *partial, (*partial)->len);
}

void live_output_show_prompt(struct live_output *output)
{
    for (int stream = RL_STDOUT; stream <= RL_STDERR; stream++) {
        GString *partial = output->partial[0][stream];
        if (partial == NULL || partial->len == 0)
            continue;
        FILE *out = stream == RL_STDOUT ? stdout : stderr;
        g_autofree char *text = rl_escape_controls(partial->str, (gssize)partial->len);
        g_string_truncate(partial, 0);
        fputs(text, out);
        fflush(out);
    }
}

void live_output_end(struct live_output *output)
{
    for (int rank = 0; rank < RL_MAX_RANKS; rank++) {
        for (int stream = RL_STDOUT; stream <= RL_STDERR; stream++) {
            g_autoptr(GString) partial = g_steal_pointer(&output->partial[rank][stream]);
            if (partial != NULL)
                print_lines(output, rank, stream, partial, partial->len);
        }
    }
}

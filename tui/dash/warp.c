#include "dash/warp.h"

#include "diagnose/finding.h"

enum {
    WORD_BYTES = 4,
    SECTOR_WORDS = 8,
    BANKS = 32,
    BANK_WIDTH = 2,
    BANKS_FOR_LABEL = 4,
    MAX_WORDS = RL_WARP_LANES * SECTOR_WORDS,
};

/* The different 4-byte words that a request touches, in rising order. */
struct words {
    int count;
    uint64_t numbers[MAX_WORDS];
};

static int ascending(const void *first, const void *second)
{
    const uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

static struct words words_of(const struct rl_warp_record *request)
{
    struct words all = {0}, distinct = {0};
    for (int lane = 0; lane < RL_WARP_LANES; lane++)
        for (uint32_t byte = 0; (request->lanes >> lane & 1) && byte < request->bytes;
             byte += WORD_BYTES)
            all.numbers[all.count++] = (request->addresses[lane] + byte) / WORD_BYTES;
    qsort(all.numbers, (size_t)all.count, sizeof *all.numbers, ascending);
    for (int i = 0; i < all.count; i++)
        if (i == 0 || all.numbers[i] != all.numbers[i - 1])
            distinct.numbers[distinct.count++] = all.numbers[i];
    return distinct;
}

static void draw_sectors(struct canvas *canvas, struct rect room,
                         const struct rl_warp_record *request)
{
    const struct words words = words_of(request);
    struct rect line = cut_top(&room, 1);
    print(canvas, &line, INK_PLAIN, "Fetches %u sector%s of 32 bytes, and uses %.0f%%.  ",
          request->cost, rl_plural(request->cost),
          100.0 * words.count / SECTOR_WORDS / MAX(request->cost, 1));
    draw_legend(canvas, &line, INK_COMPUTING, "■", "4 bytes used");
    draw_legend(canvas, &line, INK_WAITING, "·", "wasted");
    struct rect box = {0};
    line.width = 0;
    for (int i = 0; i < words.count; i++) {
        if (i == 0 || words.numbers[i] / SECTOR_WORDS != words.numbers[i - 1] / SECTOR_WORDS) {
            if (line.width < SECTOR_WORDS)
                line = cut_top(&room, 1);
            box = cut_left(&line, SECTOR_WORDS);
            cut_left(&line, 1);
            fill(canvas, box, U'·', INK_WAITING);
        }
        fill(canvas,
             (struct rect){box.x + (int)(words.numbers[i] % SECTOR_WORDS), box.y, 1, box.height},
             U'■', INK_COMPUTING);
    }
}

static void draw_banks(struct canvas *canvas, struct rect room,
                       const struct rl_warp_record *request)
{
    const struct words words = words_of(request);
    int in_bank[BANKS] = {0}, most = 0;
    for (int i = 0; i < words.count; i++) {
        const int depth = ++in_bank[words.numbers[i] % BANKS];
        most = MAX(most, depth);
    }
    struct rect line = cut_top(&room, 1), axis = cut_bottom(&room, 1), labels = cut_left(&room, 6);
    print(canvas, &line, INK_PLAIN, "Asks one bank for %d word%s: ", most,
          rl_plural((uint64_t)most));
    if (request->cost > 0)
        print(canvas, &line, INK_BAD, "%u extra pass%s.", request->cost,
              request->cost == 1 ? "" : "es");
    else
        put_text(canvas, &line, INK_GOOD, "no conflict.");
    put_text(canvas, &labels, INK_QUIET, "words");
    put_field(canvas, &axis, 5, INK_QUIET, "bank");
    const int width = MIN(BANK_WIDTH, room.width / BANKS);
    for (int bank = 0; bank < BANKS; bank++) {
        const struct rect column = {room.x + bank * width, room.y, 1, room.height};
        draw_graph(canvas, column, (const double[]){in_bank[bank]}, MAX(most, room.height));
        if (request->cost > 0 && in_bank[bank] > 1)
            recolour(canvas, column, INK_BAD);
        if (bank % BANKS_FOR_LABEL == 0)
            put_field(canvas, &axis, BANKS_FOR_LABEL * width - 1, INK_QUIET,
                      label_of("%d", bank).text);
    }
}

void draw_warp(struct canvas *canvas, struct rect room, const struct rl_warp_record *request)
{
    if (request == NULL) {
        draw_rule(canvas, cut_top(&room, 1), "One warp");
        put_text(canvas, &room, INK_QUIET,
                 "No use of global or shared memory is recorded for this line.");
        return;
    }
    const int threads = __builtin_popcount(request->lanes);
    draw_rule(canvas, cut_top(&room, 1),
              label_of("The line's costliest warp: %d thread%s, %s memory", threads,
                       rl_plural((uint64_t)threads),
                       request->space == RL_GPU_SHARED ? "shared" : "global")
                  .text);
    if (request->space == RL_GPU_SHARED)
        draw_banks(canvas, room, request);
    else
        draw_sectors(canvas, room, request);
}

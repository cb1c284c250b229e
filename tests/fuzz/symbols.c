/* A program's file, in which sites are looked up; and the same bytes as a mangled C++ name. */
#include "run/symbols.h"
#include "fuzz.h"
#include "gpusim/device/findings.h"
#include "gpusim/ptx/parser.h"
#include "run/function_names.h"

/* The seeds are small objects, whose code lies among these offsets. */
enum {
    FIRST_OFFSET = 0x100,
    LAST_OFFSET = 0x500,
    OFFSET_STEP = 0x17
};

void gs_out_of_memory(void)
{
    abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *symbol = g_strndup((const char *)data, size);
    free(gs_plain_name(symbol != NULL ? symbol : ""));
    g_free(rl_plain_symbol(symbol != NULL ? symbol : ""));

    const char *path = as_file(data, size);
    struct rl_symbols *symbols = rl_symbols_new();
    for (uint64_t offset = FIRST_OFFSET; offset < LAST_OFFSET; offset += OFFSET_STEP) {
        union rl_any_record site = {.site = {RL_HEAD(RL_REC_SITE, site.site), .offset = offset}};
        rl_record_set_texts(&site, (const char *const[]){"call", path}, 2);
        rl_symbols_resolve(symbols, &site);
        g_assert_true(rl_record_normalise(&site) && strcmp(rl_record_text(&site, 1), path) == 0);
    }
    rl_symbols_free(symbols);
    return 0;
}

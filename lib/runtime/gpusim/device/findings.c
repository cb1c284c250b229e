#include "gpusim/device/findings.h"

#include "trace/recorder.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

enum {
    OUTPUT_BYTES = 1 << 20,
    FEATURE_BYTES = 256
};

static struct gs_finding refusal;

static struct {
    char text[OUTPUT_BYTES];
    size_t length;
    uint32_t line;
} output;

void gs_flush_output(void)
{
    if (output.length == 0)
        return;
    fwrite(output.text, 1, output.length, stdout);
    fflush(stdout);
    output.length = 0;
}

void gs_print(uint32_t line, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (output.length == sizeof output.text)
            gs_flush_output();
        output.text[output.length++] = text[i];
    }
    output.line = line;
}

static void print_finding(const struct gs_finding *finding)
{
    if (finding->line != GS_NO_LINE)
        fprintf(stderr, "%s:%u: ", gs_lines[finding->line].file, gs_lines[finding->line].number);
    fprintf(stderr, "error: %s: %s\n  %s\n", finding->kind, finding->message, finding->advice);
}

static void report(const struct gs_finding *finding)
{
    if (!rl_recording()) {
        print_finding(finding);
        return;
    }
    uint32_t site = finding->line != GS_NO_LINE ? gs_site_of(finding->line) : finding->site;
    if (site == 0 && finding->caller.name != NULL)
        site = rl_site(RL_API_CUDA, finding->caller.name, finding->caller.address);
    rl_report(&(struct rl_report){.kind = finding->kind,
                                  .severity = RL_ERROR,
                                  .message = finding->message,
                                  .advice = finding->advice,
                                  .site = site});
}

void gs_fail(const struct gs_finding *finding)
{
    gs_flush_output();
    fflush(stdout);
    if (refusal.kind != NULL && finding != &refusal)
        report(&refusal);
    report(finding);
    if (rl_recording())
        rl_halt();
    _exit(EXIT_FAILURE);
}

void gs_unsupported(uint32_t line, const char *format, ...)
{
    char feature[FEATURE_BYTES];
    va_list values;
    va_start(values, format);
    vsnprintf(feature, sizeof feature, format, values);
    va_end(values);
    gs_fail(&(struct gs_finding){
        .kind = "unsupported",
        .message = gs_format("the GPU simulator does not support %s", feature),
        .advice = "The program may well be right. docs/gpu.md lists what is covered.",
        .line = line});
}

void gs_out_of_memory(void)
{
    gs_fail(&(struct gs_finding){.kind = "limit",
                                 .message = "the GPU simulator ran out of memory",
                                 .advice = "Try a smaller problem."});
}

void gs_hold_refusal(const struct gs_finding *finding)
{
    if (refusal.kind == NULL) {
        refusal = *finding;
        refusal.message = gs_format("%s", finding->message);
    }
}

void gs_drop_refusal(void)
{
    free((char *)refusal.message);
    refusal = (struct gs_finding){0};
}

__attribute__((destructor)) static void check_ending(void)
{
    if (refusal.kind != NULL)
        gs_fail(&refusal);
    if (output.length == 0)
        return;
    output.length = 0;
    gs_fail(&(struct gs_finding){
        .kind = "gpu-missing-sync",
        .message = "the program ends without waiting for its kernel, so what this prints is lost",
        .advice = "A launch returns at once, and a kernel's output appears only when the host "
                  "waits for it. Call cudaDeviceSynchronize() after the launch.",
        .line = output.line});
}

#include "probe/core/findings.h"

#include "probe/core/variables.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    MESSAGE_BYTES = 1024,
    MAX_WARNINGS = 256
};

/* Past MAX_WARNINGS different ones, more would help nobody. */
static bool is_news(const struct rl_report *report)
{
    static struct {
        const char *kind;
        uint32_t site;
    } given[MAX_WARNINGS];
    static size_t count;
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    bool news = count < MAX_WARNINGS;
    for (size_t i = 0; news && i < count; i++)
        news = given[i].site != report->site || strcmp(given[i].kind, report->kind) != 0;
    if (news) {
        given[count].kind = report->kind;
        given[count++].site = report->site;
    }
    pthread_mutex_unlock(&lock);
    return news;
}

__attribute__((format(printf, 2, 0))) static void tell(struct rl_report report, const char *format,
                                                       va_list arguments)
{
    char message[MESSAGE_BYTES];
    vsnprintf(message, sizeof message, format, arguments);
    report.message = message;
    rl_report(&report);
}

void rl_refuse(uint32_t site, const char *kind, const char *advice, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    tell((struct rl_report){.kind = kind, .severity = RL_ERROR, .advice = advice, .site = site},
         format, arguments);
    va_end(arguments);
    rl_halt();
}

void rl_refuse_buffer(uint32_t site, const void *address, const char *kind, const char *advice,
                      const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    tell((struct rl_report){.kind = kind,
                            .severity = RL_ERROR,
                            .advice = advice,
                            .site = site,
                            .buffer = rl_origin_of(address)},
         format, arguments);
    va_end(arguments);
    rl_halt();
}

void rl_reportf(struct rl_report report, const char *format, ...)
{
    if (report.severity == RL_WARNING && !is_news(&report))
        return;
    va_list arguments;
    va_start(arguments, format);
    tell(report, format, arguments);
    va_end(arguments);
    if (report.severity == RL_ERROR)
        rl_halt();
}

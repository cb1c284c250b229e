#ifndef RL_DASH_MARKDOWN_H
#define RL_DASH_MARKDOWN_H

/* Says a lesson with its paragraphs on one line each, for the page to wrap. */
void say_markdown(const char *text);

#endif

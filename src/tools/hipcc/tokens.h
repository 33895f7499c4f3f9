/* Reading preprocessed text as tokens, and replacing some of them. */
#ifndef ROSEHIP_TOOLS_HIPCC_TOKENS_H
#define ROSEHIP_TOOLS_HIPCC_TOKENS_H

#include "tools/common/tool.h"

/* Each of these is one token, as are <<< and ->. All other punctuation has one character. */
#define HOST_ATTRIBUTE "__attribute__((host))"
#define DEVICE_ATTRIBUTE "__attribute__((device))"
#define GLOBAL_ATTRIBUTE "__attribute__((global))"
#define SHARED_ATTRIBUTE "__attribute__((shared))"

struct token {
    const char *start;
    size_t size;
};

bool is(struct token token, const char *text);

/* A directive is one token. At the end of the text, the size is 0. */
struct token token_after(struct token before);

/* Puts `text` in the place of a token. */
struct edit {
    struct token old;
    const char *text;
};

struct edits {
    struct edit *items;
    size_t count, capacity;
};

/* Does nothing for a token of no size. */
void replace(struct edits *edits, struct token old, const char *text);

/* Of several edits of one token, one is made. Frees the list. */
struct text edits_apply(struct edits *edits, const struct text *source);

#endif

/* A kernel's printf: the format and arguments arrive one by one, and the text is written whole. */
#ifndef ROSEHIP_RUNTIME_CORE_PRINTF_H
#define ROSEHIP_RUNTIME_CORE_PRINTF_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct device_assertion;
struct message;

/* NULL when out of memory, which the other functions accept. */
struct message *message_begin(void);
void message_add_value(struct message *message, uint64_t bits);
/* `size` counts the NUL. The first string is the format. */
void message_add_string(struct message *message, const char *string, size_t size);
/* Prints and frees the message. Returns the number of bytes written, or -1. */
int message_end(struct message *message);

/* Its strings are in host memory. */
void report_assertion(const struct device_assertion *failed);

/* What a kernel did, from the arguments of SERVICE_WILD_CALL. */
const char *wild_call_cause(uint64_t pointer, bool is_own);

#endif

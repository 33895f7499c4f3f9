/* Reads the words, signs and numbers of PTX. White space and comments may stand before each. */
#ifndef ROSEHIP_COMPILER_PTX_SCANNER_H
#define ROSEHIP_COMPILER_PTX_SCANNER_H

#include "compiler/ptx/syntax.h"

#include <setjmp.h>

struct scanner {
    const char *at;
    const char *mistake;
    jmp_buf abandon; /* where scan_fail goes */
};

_Noreturn void scan_fail(struct scanner *scanner, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* The next character, which stays; '\0' at the end. */
char scan_peek(struct scanner *scanner);
/* Each takes what it is asked for, if that is next. */
bool scan_sign(struct scanner *scanner, const char *sign);
const char *scan_name(struct scanner *scanner);
const char *scan_modifier(struct scanner *scanner);
void scan_expect(struct scanner *scanner, const char *sign);

/* expressions.c: a constant expression, as in C. */
struct ptx_operand scan_expression(struct scanner *scanner);
/* The same, but one that must be an integer. */
uint64_t scan_integer(struct scanner *scanner);
/* The one name that is a constant. */
#define WARP_SIZE_NAME "WARP_SZ"

#endif

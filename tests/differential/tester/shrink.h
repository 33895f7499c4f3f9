/* Makes a failing program smaller. */
#ifndef ROSEHIP_TESTS_DIFFERENTIAL_SHRINK_H
#define ROSEHIP_TESTS_DIFFERENTIAL_SHRINK_H

#include "program.h"

/* Tries one cut after another and keeps those after which `still_fails`. No cut adds a race, but
 * one may add undefined behaviour, which `still_fails` must refuse. */
void shrink(struct program *program, bool (*still_fails)(const struct program *, void *),
            void *context);

#endif

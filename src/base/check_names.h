/* The names by which users ask for the checks of abi/check_list.h. */
#ifndef ROSEHIP_BASE_CHECK_NAMES_H
#define ROSEHIP_BASE_CHECK_NAMES_H

#include "abi/check_list.h"

#include <stdbool.h>

#define CHECK_LIST_HELP "all, or a list of memory, init, race, sync and leak"

/* Reads names with commas between them. Returns false if one is unknown. */
bool check_list_parse(const char *list, unsigned *out_checks);

#endif

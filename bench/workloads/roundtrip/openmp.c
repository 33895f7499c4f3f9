#include "../launch/openmp.c" // NOLINT(bugprone-suspicious-include): the same work

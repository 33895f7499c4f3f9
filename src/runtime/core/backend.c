#include "runtime/core/backend.h"

const struct backend *backend;

#include "../../workloads/launch/kernel.h"

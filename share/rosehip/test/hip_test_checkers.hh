// HipTest's array set-up and result checkers, which come with the common header.
#pragma once

#include "hip_test_common.hh"

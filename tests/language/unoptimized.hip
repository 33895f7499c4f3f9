/* The same control flow and calls as Clang leaves them in a debug build. */
// waves: 64
// flags: -O0 -g
#include "control_flow.hip"

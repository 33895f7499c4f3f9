/* Under hiprtc this takes the place of glibc's file, whose int64_t is a long: that would clash
 * with the long long that a hiprtc program has from the start. */
#if __HIP_NO_STD_DEFS__
#include_next <bits/stdint-intn.h>
#else
#include <bits/types.h>
typedef signed char int8_t;
typedef signed short int16_t;
#endif

/* Under hiprtc this takes the place of glibc's file, whose uint64_t is a long: that would clash
 * with the long long that a hiprtc program has from the start. */
#if __HIP_NO_STD_DEFS__
#include_next <bits/stdint-uintn.h>
#else
#include <bits/types.h>
typedef unsigned char uint8_t;
typedef unsigned short uint16_t;
#endif

// What a Catch2 test in the style of hip-tests expects. `rosehip test` uses this file when the
// test's own tree has none.
#pragma once

#include <hip/hip_runtime.h>
#include <hip/hiprtc.h>

#include <catch2/catch.hpp>

#include <iostream>
#include <mutex>
#include <string>
#include <vector>

#define HT_AMD 1
#define HT_NVIDIA 0
#define HT_LINUX 1
#define HT_WIN 0

#define HIP_PRINT_STATUS(status) INFO(hipGetErrorName(status))

#define HIP_CHECK_ERRORS(call, one, other)                                                         \
    {                                                                                              \
        hipError_t rosehipStatus = (call);                                                         \
        INFO(#call << " gave " << hipGetErrorName(rosehipStatus));                                 \
        REQUIRE((rosehipStatus == (one) || rosehipStatus == (other)));                             \
    }
#define HIP_CHECK_ERROR(call, wanted) HIP_CHECK_ERRORS(call, wanted, wanted)
#define HIP_CHECK_IGNORED_RETURN(call, ignored) HIP_CHECK_ERRORS(call, hipSuccess, ignored)
#define HIP_CHECK(call) HIP_CHECK_IGNORED_RETURN(call, hipErrorPeerAccessAlreadyEnabled)
#define HIPRTC_CHECK_ERROR(call, wanted)                                                           \
    {                                                                                              \
        REQUIRE((call) == (wanted));                                                               \
    }
#define HIPRTC_CHECK(call) HIPRTC_CHECK_ERROR(call, HIPRTC_SUCCESS)
#define HIP_ASSERT(condition)                                                                      \
    {                                                                                              \
        REQUIRE((condition));                                                                      \
    }
#define HIPCHECK(call) HIP_CHECK(call)
#define HIPASSERT(condition) HIP_ASSERT(condition)

namespace HipTest
{

// Catch2's assertions are not for use from other threads, so theirs wait here.
struct ThreadFailures {
    std::mutex lock;
    std::vector<std::string> lines;
};

inline ThreadFailures &threadFailures()
{
    static ThreadFailures failures;
    return failures;
}

inline bool checkInThread(bool holds, const char *what, int line)
{
    std::lock_guard<std::mutex> guard(threadFailures().lock);
    if (!holds)
        threadFailures().lines.push_back("line " + std::to_string(line) + ": " + what);
    return holds;
}

inline void finishThreadChecks()
{
    std::vector<std::string> failures;
    failures.swap(threadFailures().lines);
    REQUIRE(failures == std::vector<std::string>());
}

inline void HIP_SKIP_TEST(const char *reason)
{
    std::cout << reason << "\nHIP_SKIP_THIS_TEST\n";
}

} // namespace HipTest

#define REQUIRE_THREAD(condition)                                                                  \
    {                                                                                              \
        if (!HipTest::checkInThread(condition, #condition, __LINE__))                              \
            return;                                                                                \
    }
#define HIP_CHECK_THREAD(call) REQUIRE_THREAD((call) == hipSuccess)
#define HIP_CHECK_THREAD_FINALIZE() HipTest::finishThreadChecks()

#include "rosehip_test_helpers.hh"

inline int getWarpSize()
{
    return HipTest::currentDeviceProperties().warpSize;
}

#define CHECK_IMAGE_SUPPORT                                                                        \
    if (!HipTest::isImageSupported())                                                              \
        return HipTest::HIP_SKIP_TEST("The device has no textures.");

# find_package(hiprtc) gives hiprtc::hiprtc.

include("${CMAKE_CURRENT_LIST_DIR}/../hip/rosehip-targets.cmake")
if(NOT TARGET hiprtc::hiprtc)
  rosehip_import_runtime(hiprtc::hiprtc)
endif()

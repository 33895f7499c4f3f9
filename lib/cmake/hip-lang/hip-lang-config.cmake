# CMake's enable_language(HIP) reads this, and links every HIP target with the one named below.

include("${CMAKE_CURRENT_LIST_DIR}/../hip/rosehip-targets.cmake")
if(NOT TARGET hip-lang::device)
  rosehip_import_hip(hip-lang)
  set_property(TARGET hip-lang::device PROPERTY INTERFACE_LINK_OPTIONS
    "$<$<LINK_LANGUAGE:HIP>:--hip-link>")
endif()
set(_CMAKE_HIP_DEVICE_RUNTIME_TARGET hip-lang::device)

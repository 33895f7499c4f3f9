# find_package(hip). hip::host suits any compiler. hip::device compiles C++ sources as HIP, for the
# archs in GPU_TARGETS, and needs hipcc or amdclang++ as the C++ compiler.

include("${CMAKE_CURRENT_LIST_DIR}/rosehip-targets.cmake")

set(HIP_PLATFORM amd)
set(HIP_COMPILER clang)
set(HIP_RUNTIME rocclr)
if(NOT HIP_CXX_COMPILER)
  set(HIP_CXX_COMPILER "${CMAKE_CXX_COMPILER}")
endif()
foreach(_rosehip_name hip HIP)
  set(${_rosehip_name}_INCLUDE_DIR "${ROSEHIP_PREFIX}/include")
  set(${_rosehip_name}_INCLUDE_DIRS "${ROSEHIP_PREFIX}/include")
  set(${_rosehip_name}_LIB_INSTALL_DIR "${ROSEHIP_PREFIX}/lib")
  set(${_rosehip_name}_BIN_INSTALL_DIR "${ROSEHIP_PREFIX}/bin")
  set(${_rosehip_name}_HIPCC_EXECUTABLE "${ROSEHIP_PREFIX}/bin/hipcc")
  set(${_rosehip_name}_HIPCONFIG_EXECUTABLE "${ROSEHIP_PREFIX}/bin/hipconfig")
  set(${_rosehip_name}_LIBRARIES hip::host hip::device)
  set(${_rosehip_name}_LIBRARY hip::host hip::device)
endforeach()

if(TARGET hip::host)
  return()
endif()
rosehip_import_hip(hip)

if(NOT DEFINED GPU_TARGETS)
  set(GPU_TARGETS "${AMDGPU_TARGETS}" CACHE STRING "The AMD chips to compile for")
endif()
set(_rosehip_archs ${GPU_TARGETS})
list(TRANSFORM _rosehip_archs PREPEND --offload-arch=)
set_property(TARGET hip::device PROPERTY INTERFACE_COMPILE_OPTIONS
  "$<$<COMPILE_LANGUAGE:CXX>:-xhip;${_rosehip_archs}>")
set_property(TARGET hip::device PROPERTY INTERFACE_LINK_OPTIONS
  "$<$<LINK_LANGUAGE:CXX>:--hip-link;${_rosehip_archs}>")

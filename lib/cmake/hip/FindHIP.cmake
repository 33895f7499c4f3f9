# find_package(HIP MODULE), for projects from before CMake knew HIP as a language. It gives all that
# find_package(hip) does, and:
#
#   hip_add_executable(TARGET [add_executable's words] SOURCE... [OPTIONS])
#   hip_add_library(TARGET [add_library's words] SOURCE... [OPTIONS])
#   hip_include_directories(FOLDER...)
#   hip_reset_flags()
#
# OPTIONS are HIPCC_OPTIONS, CLANG_OPTIONS or NVCC_OPTIONS, each followed by flags; the last are for
# the other platform and unused. hipcc compiles the sources that end in .cu or have the property
# HIP_SOURCE_PROPERTY_FORMAT, and links the target.

cmake_policy(PUSH)
cmake_policy(VERSION 3.21...3.25)

include("${CMAKE_CURRENT_LIST_DIR}/hip-config.cmake")
set(HIP_ROOT_DIR "${ROSEHIP_PREFIX}")
set(HIP_CLANG_PATH "${ROSEHIP_PREFIX}/llvm/bin")
file(STRINGS "${ROSEHIP_PREFIX}/.info/version" HIP_VERSION)
set(HIP_VERSION_STRING "${HIP_VERSION}")
string(REGEX MATCH "^([0-9]+)\\.([0-9]+)\\.([0-9]+)" _rosehip_match "${HIP_VERSION}")
set(HIP_VERSION_MAJOR ${CMAKE_MATCH_1})
set(HIP_VERSION_MINOR ${CMAKE_MATCH_2})
set(HIP_VERSION_PATCH ${CMAKE_MATCH_3})

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(HIP REQUIRED_VARS HIP_ROOT_DIR VERSION_VAR HIP_VERSION)

if(NOT CMAKE_CXX_COMPILER_LOADED)
  enable_language(CXX)
endif()

function(hip_include_directories)
  foreach(folder IN LISTS ARGN)
    get_filename_component(folder "${folder}" ABSOLUTE)
    list(APPEND ROSEHIP_INCLUDE_FLAGS "-I${folder}")
  endforeach()
  set(ROSEHIP_INCLUDE_FLAGS "${ROSEHIP_INCLUDE_FLAGS}" PARENT_SCOPE)
endfunction()

function(hip_reset_flags)
  foreach(suffix "" _DEBUG _MINSIZEREL _RELEASE _RELWITHDEBINFO)
    foreach(tool HIPCC CLANG NVCC)
      unset(HIP_${tool}_FLAGS${suffix} PARENT_SCOPE)
    endforeach()
  endforeach()
endfunction()

# Projects write flags as lists, as one string, or as both at once.
function(rosehip_append_flags out)
  list(JOIN ARGN " " line)
  separate_arguments(words UNIX_COMMAND "${line}")
  set(${out} ${${out}} ${words} PARENT_SCOPE)
endfunction()

# The flags that a source has from its target, with those of the libraries that the target links.
function(rosehip_target_flags out target)
  set(folders "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
  set(macros "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
  set(standard "$<TARGET_PROPERTY:${target},CXX_STANDARD>")
  set(${out}
    "$<$<BOOL:${folders}>:-I$<JOIN:${folders},$<SEMICOLON>-I>>"
    "$<$<BOOL:${macros}>:-D$<JOIN:${macros},$<SEMICOLON>-D>>"
    "$<$<BOOL:${standard}>:-std=gnu++${standard}>"
    "$<$<BOOL:$<TARGET_PROPERTY:${target},POSITION_INDEPENDENT_CODE>>:-fPIC>"
    PARENT_SCOPE)
endfunction()

function(rosehip_compile out target source)
  get_filename_component(path "${source}" ABSOLUTE)
  get_filename_component(name "${source}" NAME)
  string(MD5 place "${path}")
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir/hip/$<CONFIG>/${place}")
  set(object "${folder}/${name}.o")
  rosehip_target_flags(from_target ${target})
  add_custom_command(OUTPUT "${object}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
    COMMAND "${HIP_HIPCC_EXECUTABLE}" "${from_target}" "${ARGN}" -MD -MF "${object}.d"
      -c -x hip "${path}" -o "${object}"
    DEPENDS "${path}" DEPFILE "${object}.d"
    COMMENT "Building HIP object for ${source}"
    COMMAND_EXPAND_LISTS VERBATIM)
  set(${out} "${object}" PARENT_SCOPE)
endfunction()

# Sets `words`, for add_executable or add_library, with an object in the place of each HIP source.
function(rosehip_prepare_target target)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" "HIPCC_OPTIONS;CLANG_OPTIONS;NVCC_OPTIONS")
  set(flags ${ROSEHIP_INCLUDE_FLAGS})
  rosehip_append_flags(flags ${HIP_HIPCC_FLAGS} ${HIP_CLANG_FLAGS})
  foreach(config IN LISTS CMAKE_CONFIGURATION_TYPES CMAKE_BUILD_TYPE)
    string(TOUPPER "${config}" upper)
    set(more)
    rosehip_append_flags(more ${HIP_HIPCC_FLAGS_${upper}} ${HIP_CLANG_FLAGS_${upper}})
    list(TRANSFORM more REPLACE "^.+$" "$<$<CONFIG:${config}>:\\0>")
    list(APPEND flags ${more})
  endforeach()
  rosehip_append_flags(flags ${given_HIPCC_OPTIONS} ${given_CLANG_OPTIONS})

  set(words)
  foreach(word IN LISTS given_UNPARSED_ARGUMENTS)
    get_source_file_property(is_hip "${word}" HIP_SOURCE_PROPERTY_FORMAT)
    get_source_file_property(is_header "${word}" HEADER_FILE_ONLY)
    if((is_hip OR word MATCHES "\\.cu$") AND NOT is_header)
      rosehip_compile(word ${target} "${word}" ${flags})
    endif()
    list(APPEND words "${word}")
  endforeach()
  set(words "${words}" PARENT_SCOPE)
endfunction()

# Only hipcc joins the device code that -fgpu-rdc leaves in objects. The launcher puts it in the
# place of the C++ compiler.
function(rosehip_link_with_hipcc target)
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX
    CXX_LINKER_LAUNCHER "${HIP_ROOT_DIR}/lib/rosehip/link-with-hipcc")
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES hip::host)
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES $<BUILD_INTERFACE:hip::host>)
endfunction()

function(hip_add_executable target)
  rosehip_prepare_target(${target} ${ARGN})
  add_executable(${target} ${words})
  rosehip_link_with_hipcc(${target})
endfunction()

function(hip_add_library target)
  rosehip_prepare_target(${target} ${ARGN})
  add_library(${target} ${words})
  rosehip_link_with_hipcc(${target})
endfunction()

cmake_policy(POP)

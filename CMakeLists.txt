cmake_minimum_required(VERSION 3.28)
project(wardcheck LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_COMPILER_LAUNCHER ccache)

set(TOOLCHAIN "" CACHE PATH "The conda environment that holds Eigen, nlohmann/json, fast_float and Catch2")

# The packages' own CMake targets would add the host's whole include folder to a WASM build.
set(headers ${CMAKE_BINARY_DIR}/headers)
file(MAKE_DIRECTORY ${headers})
file(CREATE_LINK ${TOOLCHAIN}/include/eigen3/Eigen ${headers}/Eigen SYMBOLIC)
file(CREATE_LINK ${TOOLCHAIN}/include/nlohmann ${headers}/nlohmann SYMBOLIC)
file(CREATE_LINK ${TOOLCHAIN}/include/fast_float ${headers}/fast_float SYMBOLIC)

# No fused multiply-add, so that native and WASM builds round alike.
add_compile_options(-ffp-contract=off -Wall -Wextra -Werror -Wno-missing-field-initializers)
if(EMSCRIPTEN)
  add_compile_options(-O3 -DNDEBUG -msimd128 -msse4.2 -fwasm-exceptions)
else()
  add_compile_options(-O1 -gline-tables-only -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
                      -D_GLIBCXX_ASSERTIONS -Wno-psabi)
  add_link_options(-fsanitize=address,undefined)
endif()

# Most of a file's time goes on the library headers and templates, so each folder is compiled as one file. A
# "redefinition" therefore means that two files in a folder give a private helper the same name.
function(folder_as_one_file result folder)
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/core ${PROJECT_SOURCE_DIR}/core/${folder}/*.cpp)
  list(TRANSFORM sources REPLACE "(.+)" "#include \"\\1\"\n")
  string(JOIN "" content ${sources})
  set(${result} ${CMAKE_BINARY_DIR}/folders/${folder}.cpp PARENT_SCOPE)
  file(CONFIGURE OUTPUT ${CMAKE_BINARY_DIR}/folders/${folder}.cpp CONTENT "${content}")
endfunction()

add_library(core STATIC)
target_include_directories(core PUBLIC core)
target_include_directories(core SYSTEM PUBLIC ${headers})
file(GLOB_RECURSE folders CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/core core/*.cpp)
list(TRANSFORM folders REPLACE "/[^/]+$" "")
list(REMOVE_DUPLICATES folders)
foreach(folder ${folders})
  folder_as_one_file(source ${folder})
  target_sources(core PRIVATE ${source})
  # These folders spend their time on JSON and messages, and none on rows, so optimising them for speed only slows the
  # build and grows the page.
  if(EMSCRIPTEN AND folder MATCHES "^(analyses/(equity|follow_up|operating_points|parity|update)|models/formula|outcomes/survival|release|report|session|study)$")
    set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS -Oz)
  elseif(NOT EMSCRIPTEN AND folder MATCHES "^(pasteur|release|report|session|study)$")
    set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS -O0)
  endif()
endforeach()

if(EMSCRIPTEN)
  add_executable(core_wasm wasm/bindings/bindings.cpp)
  set_target_properties(core_wasm PROPERTIES OUTPUT_NAME core SUFFIX .js)
  target_link_libraries(core_wasm PRIVATE core embind)
  target_link_options(core_wasm PRIVATE -O3 -fwasm-exceptions -sMODULARIZE -sEXPORT_ES6 -sDYNAMIC_EXECUTION=0
                      -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=1MB -sFILESYSTEM=0
                      -sENVIRONMENT=web,worker,node --emit-tsd=core.d.ts)
else()
  add_subdirectory(tests/core)
endif()

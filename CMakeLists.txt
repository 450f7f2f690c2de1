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
                      -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS core/*.cpp)
add_library(core STATIC ${core_sources})
target_include_directories(core PUBLIC core)
target_include_directories(core SYSTEM PUBLIC ${headers})

if(EMSCRIPTEN)
  # These spend their bytes on JSON and messages, and no time on rows. The page has a size limit.
  file(GLOB cold_sources core/run/*.cpp core/report/*.cpp core/release/*.cpp core/study/setting*.cpp core/model/facts.cpp
       core/model/inputs.cpp core/base/json.cpp)
  set_source_files_properties(${cold_sources} PROPERTIES COMPILE_OPTIONS -Oz)
  add_executable(core_wasm wasm/bindings/bindings.cpp)
  set_target_properties(core_wasm PROPERTIES OUTPUT_NAME core SUFFIX .js)
  target_link_libraries(core_wasm PRIVATE core embind)
  target_link_options(core_wasm PRIVATE -O3 -fwasm-exceptions -sMODULARIZE -sEXPORT_ES6 -sDYNAMIC_EXECUTION=0
                      -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=1MB -sFILESYSTEM=0
                      -sENVIRONMENT=web,worker,node --emit-tsd=core.d.ts)
else()
  add_subdirectory(tests/core)
endif()

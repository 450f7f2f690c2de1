find_package(Catch2 3 REQUIRED PATHS ${TOOLCHAIN} NO_DEFAULT_PATH)

# The toolchain's C++ library is newer than the system's may be.
set(CMAKE_BUILD_RPATH ${TOOLCHAIN}/lib)

file(GLOB test_sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(core_tests ${test_sources} support.cpp fixtures.cpp open_study.cpp)
target_link_libraries(core_tests PRIVATE core Catch2::Catch2WithMain)
target_compile_definitions(core_tests PRIVATE WARDCHECK_FIXTURES="${PROJECT_SOURCE_DIR}/tests/fixtures")
# Optimising the tests takes far longer than it saves.
target_compile_options(core_tests PRIVATE -O0)
target_precompile_headers(core_tests PRIVATE <algorithm> <catch2/catch_all.hpp> <cmath> <deque> <functional> <map> <memory>
                          <optional> <span> <string> <variant> <vector>)

# A program that compiles its own copy of some of the core's folders, because it needs other flags.
function(add_core_program name source)
  set(sources ${source})
  foreach(folder base ${ARGN})
    folder_as_one_file(file ${folder})
    list(APPEND sources ${file})
  endforeach()
  add_executable(${name} EXCLUDE_FROM_ALL ${sources})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/core)
  target_include_directories(${name} SYSTEM PRIVATE ${headers})
endfunction()

foreach(simulation coverage follow_up_coverage)
  add_core_program(${simulation} simulations/${simulation}.cpp table metrics metrics/counted metrics/censored uncertainty outcomes outcomes/binary
                   outcomes/regression outcomes/multiclass outcomes/multilabel outcomes/survival)
  target_compile_options(${simulation} PRIVATE -O2 -g0 -DNDEBUG -fno-sanitize=all -U_GLIBCXX_ASSERTIONS)
  target_link_options(${simulation} PRIVATE -fno-sanitize=all)
endforeach()

add_core_program(fuzz_csv fuzz/fuzz_csv.cpp table)
add_core_program(fuzz_formula fuzz/fuzz_formula.cpp table formula)
target_link_libraries(fuzz_formula PRIVATE core)
foreach(fuzzer fuzz_csv fuzz_formula)
  target_compile_options(${fuzzer} PRIVATE -fsanitize=fuzzer -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION)
  target_link_options(${fuzzer} PRIVATE -fsanitize=fuzzer)
endforeach()

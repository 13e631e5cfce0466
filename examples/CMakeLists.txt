# The C examples, built against an installed jampa:
#     cmake -S examples -B build-examples -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build-examples
cmake_minimum_required(VERSION 3.20)
project(jampa_examples LANGUAGES C)

find_package(jampa 0.1 REQUIRED)
set(JAMPA_TARGET jampa::jampa CACHE STRING "jampa::jampa is shared; jampa::static is not")

file(GLOB sources *.c)
foreach(source ${sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE ${JAMPA_TARGET})
endforeach()

# The Python package. pip installs it; a plain build leaves it ready to import in build/python.
find_package(Python 3.10 COMPONENTS Interpreter Development.Module)
if(NOT Python_FOUND)
  message(FATAL_ERROR "Python's headers are missing. On Debian or Ubuntu, install them with\n"
                      "  sudo apt install python3-dev\n")
endif()

set(header_folder ${PROJECT_SOURCE_DIR}/include)
file(GLOB headers CONFIGURE_DEPENDS ../include/jampa/*.h */*.py)
add_custom_command(
  OUTPUT native.c DEPENDS native/generate.py ${headers} VERBATIM
  COMMAND Python::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/native/generate.py native.c
          ${CMAKE_C_COMPILER} ${header_folder})
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/native.c PROPERTIES COMPILE_OPTIONS "-w;-O1")

# cffi keeps to the stable ABI, so one build serves every Python from 3.10 on.
Python_add_library(jampa_python MODULE native.c $<TARGET_OBJECTS:jampa_objects>)
set_target_properties(jampa_python PROPERTIES OUTPUT_NAME _native SUFFIX .abi3.so
                                              LIBRARY_OUTPUT_DIRECTORY jampa)
target_compile_definitions(jampa_python PRIVATE Py_LIMITED_API=0x030A0000)
target_include_directories(jampa_python PRIVATE ${header_folder})

list(TRANSFORM library_dependencies PREPEND dep:: OUTPUT_VARIABLE links)
target_link_libraries(jampa_python PRIVATE ${links} private::blas)
if(NOT APPLE)
  target_link_options(jampa_python PRIVATE LINKER:--exclude-libs,ALL)
endif()

# The functions and the classes of results, from the declarations in the extension itself.
set(commands ${CMAKE_CURRENT_BINARY_DIR}/jampa/_commands.py)
add_custom_command(
  TARGET jampa_python POST_BUILD BYPRODUCTS ${commands} VERBATIM
  COMMAND Python::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/native/declare.py
          $<TARGET_FILE:jampa_python> ${commands})
set_property(TARGET jampa_python APPEND PROPERTY LINK_DEPENDS
             ${CMAKE_CURRENT_SOURCE_DIR}/native/declare.py)

if(SKBUILD)
  install(FILES ${commands} DESTINATION jampa COMPONENT python)
  install(TARGETS jampa_python DESTINATION jampa COMPONENT python)
  install(TARGETS jampa_command jampa-zip jampa-mat jampa-hdf5
          DESTINATION jampa/bin COMPONENT python)
  install(PROGRAMS launcher.sh DESTINATION ${SKBUILD_SCRIPTS_DIR} RENAME jampa COMPONENT python)
else()
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} jampa/*.py*)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/jampa/bin)
  file(GLOB links ${CMAKE_CURRENT_BINARY_DIR}/jampa/*.py)
  foreach(link ${links})
    if(NOT EXISTS ${link}) # its source has gone
      file(REMOVE ${link})
    endif()
  endforeach()
  foreach(source ${sources})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${source} ${CMAKE_CURRENT_BINARY_DIR}/${source}
         SYMBOLIC)
  endforeach()
  file(CREATE_LINK ../../../jampa ${CMAKE_CURRENT_BINARY_DIR}/jampa/bin/jampa SYMBOLIC)
endif()

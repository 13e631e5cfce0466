# The readers of data files; whoever links them also picks a form of utf8proc and Jansson.
# Formats whose libraries are slow to load are modules, which the
# program looks for beside itself and then in the directory that they are installed to.
set(zip_links dep::expat dep::zip dep::zlib dep::deflate)
set(mat_links dep::matio dep::zlib)
set(hdf5_links dep::hdf5)

set(module_directory ${CMAKE_INSTALL_LIBDIR}/jampa)
file(RELATIVE_PATH modules_from_program
     ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/jampa)

file(GLOB reader_sources CONFIGURE_DEPENDS *.c text/*.c)
# Modules do not link the library, so they get its threads and memory from here.
set(platform ${PROJECT_SOURCE_DIR}/src/platform)
add_library(jampa_read STATIC ${reader_sources} ${platform}/scope.c ${platform}/system.c
            ${platform}/threads.c)
set_target_properties(jampa_read PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(jampa_read PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/cli
                           ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(jampa_read PRIVATE JAMPA_MODULE_DIRECTORY="${modules_from_program}")
target_include_directories(jampa_read PRIVATE ${utf8proc_INCLUDE_DIR} ${jansson_INCLUDE_DIR})
find_package(Iconv REQUIRED)
target_link_libraries(jampa_read PUBLIC Iconv::Iconv Threads::Threads ${CMAKE_DL_LIBS} m)

add_custom_target(jampa_read_modules)
foreach(format zip mat hdf5)
  file(GLOB module_sources CONFIGURE_DEPENDS modules/${format}*.c)
  add_library(jampa-${format} MODULE ${module_sources})
  target_link_libraries(jampa-${format} PRIVATE jampa_read dep::utf8proc ${${format}_links})
  set_target_properties(jampa-${format} PROPERTIES PREFIX ""
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  add_dependencies(jampa_read_modules jampa-${format})
  install(TARGETS jampa-${format} LIBRARY DESTINATION ${module_directory})
endforeach()

pkg_check_modules(criterion REQUIRED IMPORTED_TARGET criterion)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/(alone|fuzz|data)/")
add_executable(asynet-tests ${sources})
set_target_properties(asynet-tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(asynet-tests PRIVATE BUILD_DIR="${PROJECT_BINARY_DIR}" SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(asynet-tests PRIVATE -Wall)
target_link_libraries(asynet-tests PRIVATE cli PkgConfig::criterion)
add_dependencies(asynet-tests asynet asynet-alone)
add_test(NAME asynet-tests COMMAND asynet-tests)

# Objects, not libraries, so that the linker leaves none of them out.
add_executable(asynet-alone alone/main.c
  $<TARGET_OBJECTS:engine> $<TARGET_OBJECTS:algorithms> $<TARGET_OBJECTS:channel> $<TARGET_OBJECTS:history>
  $<FILTER:$<TARGET_OBJECTS:drivers>,INCLUDE,drivers/sim/>
  $<FILTER:$<TARGET_OBJECTS:net>,INCLUDE,net/shaper>
  $<FILTER:$<TARGET_OBJECTS:base>,EXCLUDE,base/os/>
  $<FILTER:$<TARGET_OBJECTS:topology>,EXCLUDE,topology/formats/>)
set_target_properties(asynet-alone PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(asynet-alone PRIVATE m PkgConfig::jansson msgpack PkgConfig::xxhash ${ICONV_LIBRARY})

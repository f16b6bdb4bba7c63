cmake_minimum_required(VERSION 3.21)
project(asynet VERSION 0.1.0 DESCRIPTION "Distributed algorithms on networks of Linux namespaces" LANGUAGES C)

option(ASYNET_TESTS "Build the tests, which need Criterion" OFF)
option(ASYNET_BENCH "Build the benchmarks, which need ENet" OFF)
option(ASYNET_FUZZ "Build the fuzz targets, which need Clang" OFF)
option(ASYNET_WERROR "Make the compiler's warnings on the source errors" OFF)
option(ASYNET_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_FLAGS_RELEASE "-O3")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Handlers reach the engine through many small functions, which only the linker can inline.
include(CheckIPOSupported)
check_ipo_supported(RESULT CMAKE_INTERPROCEDURAL_OPTIMIZATION_RELEASE)

find_package(PkgConfig REQUIRED)
pkg_check_modules(uv REQUIRED IMPORTED_TARGET libuv)
pkg_check_modules(mnl REQUIRED IMPORTED_TARGET libmnl)
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)
pkg_check_modules(expat REQUIRED IMPORTED_TARGET expat)
pkg_check_modules(graphviz REQUIRED IMPORTED_TARGET libgvc libcgraph)
# Only its header: the studio loads the library, which with its TLS would slow the start of every command.
pkg_check_modules(microhttpd REQUIRED libmicrohttpd)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
# xxhash insists that its functions be inlined, which gcc 14 cannot do at -Og.
target_compile_definitions(PkgConfig::xxhash INTERFACE $<$<NOT:$<CONFIG:Release>>:XXH_NO_INLINE_HINTS=1>)

# msgpack-c has had two names, and some of its pkg-config files give relative folders, so those are only hints.
pkg_search_module(msgpack REQUIRED msgpack-c msgpack)
find_path(MSGPACK_HEADERS msgpack.h HINTS ${msgpack_INCLUDE_DIRS} ${msgpack_PREFIX}/include REQUIRED)
find_library(MSGPACK_LIBRARY NAMES ${msgpack_LIBRARIES} HINTS ${msgpack_LIBRARY_DIRS} ${msgpack_PREFIX}/lib REQUIRED)
add_library(msgpack UNKNOWN IMPORTED)
set_target_properties(msgpack PROPERTIES
  IMPORTED_LOCATION ${MSGPACK_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${MSGPACK_HEADERS})

# Where GNU libiconv is installed beside the other libraries, its header hides glibc's, and needs its own library.
include(CheckSymbolExists)
set(CMAKE_REQUIRED_INCLUDES ${uv_INCLUDE_DIRS} ${jansson_INCLUDE_DIRS} ${graphviz_INCLUDE_DIRS})
check_symbol_exists(_LIBICONV_VERSION iconv.h HAS_GNU_LIBICONV)
unset(CMAKE_REQUIRED_INCLUDES)
if(HAS_GNU_LIBICONV)
  find_library(ICONV_LIBRARY iconv HINTS ${uv_LIBRARY_DIRS} ${jansson_LIBRARY_DIRS} ${graphviz_LIBRARY_DIRS} REQUIRED)
endif()

include_directories(${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
add_compile_definitions(_GNU_SOURCE ASYNET_VERSION="${PROJECT_VERSION}")
# The engine reaches declared fields through pointers of its own types.
add_compile_options(-fno-strict-aliasing)
# Assertions stay on, whatever flags a packager passes.
add_compile_options(-UNDEBUG)
if(ASYNET_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()

# Handlers share signatures, table entries leave their last members zero, and constants are enums.
set(warnings -Wall -Wextra -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes -Wformat-security
  -Wno-unused-parameter -Wno-missing-field-initializers $<$<C_COMPILER_ID:Clang>:-Wno-enum-float-conversion>
  $<$<BOOL:${ASYNET_WERROR}>:-Werror>)

# A library for each folder. tests/layout_test.c holds each one to the dependencies named here.
function(add_folder folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.c)
  list(FILTER sources EXCLUDE REGEX "/main\\.c$")
  add_library(${folder} STATIC ${sources})
  target_compile_options(${folder} PRIVATE ${warnings})
  target_link_libraries(${folder} PUBLIC ${ARGN})
endfunction()

add_folder(base m PkgConfig::jansson ${ICONV_LIBRARY})
add_folder(channel base msgpack PkgConfig::xxhash)
add_folder(topology base PkgConfig::xxhash PkgConfig::expat PkgConfig::graphviz)
add_folder(history base)
add_folder(net channel topology PkgConfig::uv PkgConfig::sodium)
add_folder(netns net PkgConfig::mnl)
add_folder(engine channel topology net)
add_folder(algorithms history engine)
add_folder(drivers algorithms engine netns)
add_folder(views engine history)
add_folder(cli algorithms drivers views)
target_include_directories(cli SYSTEM PRIVATE ${microhttpd_INCLUDE_DIRS})

# Expat 2.9 deprecates XML_GetCurrentLineNumber for a function that no earlier version has.
set_source_files_properties(topology/formats/readers/graphml.c PROPERTIES COMPILE_OPTIONS -Wno-deprecated-declarations)

include(views/page/page.cmake)

# Files that base/embed.h puts into the program.
file(GLOB embedded CONFIGURE_DEPENDS examples/my_tree.*)
set_source_files_properties(cli/commands/new.c PROPERTIES
  OBJECT_DEPENDS "${embedded}" COMPILE_OPTIONS "-Wa,-I${PROJECT_SOURCE_DIR};-fno-lto")

# The program finds its header and its Python package beside it in a build folder, and by these paths once it is installed.
include(GNUInstallDirs)
set(ASYNET_INSTALL_PYTHONDIR lib/python3/dist-packages CACHE STRING "Where the Python package goes, below the prefix")
foreach(folder include python)
  if(NOT EXISTS ${PROJECT_BINARY_DIR}/${folder})
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/${folder} SYMBOLIC)
  endif()
endforeach()
file(RELATIVE_PATH python_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_PREFIX}/${ASYNET_INSTALL_PYTHONDIR})
file(RELATIVE_PATH include_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
target_compile_definitions(cli PRIVATE
  ASYNET_INCLUDE_FROM_BIN="${include_from_bin}" ASYNET_PYTHON_FROM_BIN="${python_from_bin}")

add_executable(asynet cli/main.c)
target_link_options(asynet PRIVATE "LINKER:--export-dynamic-symbol=asynet_*")
target_compile_options(asynet PRIVATE ${warnings})
target_link_libraries(asynet PRIVATE cli)

include(packaging/install.cmake)

if(ASYNET_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
if(ASYNET_BENCH)
  add_subdirectory(bench)
endif()
if(ASYNET_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

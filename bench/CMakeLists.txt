pkg_check_modules(enet REQUIRED IMPORTED_TARGET libenet)

function(add_bench name)
  add_executable(bench-${name} ${ARGN})
  target_compile_options(bench-${name} PRIVATE ${warnings})
  target_link_libraries(bench-${name} PRIVATE netns PkgConfig::enet)
endfunction()

add_bench(channel channel/main.c channel/ours.c channel/enet.c channel/tcp.c)
add_bench(heap-tree heap_tree.c)
add_bench(bare-grid bare_grid.c)
add_bench(ring-node ring_node.c)

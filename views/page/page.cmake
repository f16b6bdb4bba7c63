# Bundles each page's modules into one script, which page.c embeds with the markup and the styles.
find_program(ESBUILD esbuild REQUIRED)
file(GLOB_RECURSE modules CONFIGURE_DEPENDS views/*.ts)
file(GLOB_RECURSE page_parts CONFIGURE_DEPENDS views/*.css views/*.html)

foreach(entry page/run page/history studio/studio)
  get_filename_component(name ${entry} NAME)
  set(bundle ${PROJECT_BINARY_DIR}/bundles/${name}.js)
  add_custom_command(OUTPUT ${bundle} DEPENDS ${modules} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMAND ${ESBUILD} views/${entry}.ts --bundle --target=es2022 --charset=utf8 --log-level=warning --outfile=${bundle})
  target_sources(views PRIVATE ${bundle})
  list(APPEND page_parts ${bundle})
endforeach()

set_source_files_properties(views/page/page.c PROPERTIES
  OBJECT_DEPENDS "${page_parts}" COMPILE_OPTIONS "-Wa,-I${PROJECT_SOURCE_DIR};-Wa,-I${PROJECT_BINARY_DIR};-fno-lto")

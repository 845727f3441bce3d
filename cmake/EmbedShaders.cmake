# weft_embed_shaders(<library> <file>...) makes a library whose header "shaders.h" declares each
# file of shaders/ as a string: cloth.vert becomes shader_cloth_vert.
function(weft_embed_shaders library)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/shaders/ OUTPUT_VARIABLE files)
  set(directory ${CMAKE_CURRENT_BINARY_DIR}/${library})
  add_custom_command(
    OUTPUT ${directory}/shaders.c ${directory}/shaders.h
    COMMAND ${CMAKE_COMMAND} "-DFILES=${files}" -DDIRECTORY=${directory}
            -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    DEPENDS ${files} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    COMMENT "Embedding shaders"
    VERBATIM)
  add_library(${library} STATIC ${directory}/shaders.c)
  target_include_directories(${library} SYSTEM PUBLIC ${directory})
endfunction()

# The build runs this file as a script to write the two sources.
if(CMAKE_SCRIPT_MODE_FILE)
  foreach(file IN LISTS FILES)
    get_filename_component(name ${file} NAME)
    string(MAKE_C_IDENTIFIER shader_${name} symbol)
    file(READ ${file} bytes HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" text ${bytes})
    string(APPEND declarations "extern const char ${symbol}[];\n")
    string(APPEND definitions "const char ${symbol}[] = \"${text}\";\n")
  endforeach()
  file(WRITE ${DIRECTORY}/shaders.h "${declarations}")
  file(WRITE ${DIRECTORY}/shaders.c "${definitions}")
endif()

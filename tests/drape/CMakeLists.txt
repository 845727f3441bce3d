function(add_drape_test name script)
  add_test(NAME ${name} COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/${script}
    $<TARGET_FILE:weft_program>)
endfunction()

add_drape_test(drape_judge test_judge.py)
add_drape_test(drape test_drape.py)
add_drape_test(drape_batch test_batch.py)
add_drape_test(pattern_files test_pattern_files.py)

if(WEFT_SANITIZE) # it draws a picture
  set_tests_properties(drape PROPERTIES
    ENVIRONMENT "LD_PRELOAD=$<TARGET_FILE:keep_loaded>;ASAN_OPTIONS=verify_asan_link_order=0")
else()
  add_drape_test(drape_corpus corpus.py)
  set_tests_properties(drape_corpus PROPERTIES SKIP_RETURN_CODE 77)
endif()

# A sanitized build is not one to ship.
if(NOT BOARDLESS_SANITIZE)
    foreach(way moved-tree deb git-url)
        add_test(NAME package/${way}
            COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/try-package.sh" ${way} "${PROJECT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}")
        set_tests_properties(package/${way} PROPERTIES LABELS package SKIP_RETURN_CODE 77 TIMEOUT 3000 RESOURCE_LOCK install)
    endforeach()
endif()

# One target a folder, so that a dependency across the layers fails to link.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

# The build tree has the shape of an installed one, so the program finds its files the same way in both.
set(BOARDLESS_BIN_DIR "${PROJECT_BINARY_DIR}/bin")
set(BOARDLESS_LIBEXEC_DIR "${PROJECT_BINARY_DIR}/libexec/boardless")
set(BOARDLESS_SHARE_DIR "${PROJECT_BINARY_DIR}/share/boardless")

add_compile_options(-Wall -Wextra -Wpedantic -Wno-missing-field-initializers -ffp-contract=off)
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    add_compile_options(-fno-semantic-interposition)
    add_link_options(-fuse-ld=lld)
endif()
if(BOARDLESS_SANITIZE)
    set(CMAKE_CXX_FLAGS_RELEASE "-O0 -gline-tables-only")
    add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=undefined)
    add_link_options(-fsanitize=address,undefined)
endif()

# Adds every folder directly under `parent` that has a CMakeLists.txt.
function(boardless_add_folders parent)
    file(GLOB lists CONFIGURE_DEPENDS "${parent}/*/CMakeLists.txt")
    foreach(list IN LISTS lists)
        get_filename_component(folder "${list}" DIRECTORY)
        add_subdirectory("${folder}")
    endforeach()
endfunction()

# boardless_library(NAME [RECURSE] [PUBLIC libs...] [PRIVATE libs...])
# Makes boardless_NAME from the .cpp files of the current folder; a main.cpp is left for an executable.
function(boardless_library name)
    cmake_parse_arguments(ARG "RECURSE" "" "PUBLIC;PRIVATE" ${ARGN})
    if(ARG_RECURSE)
        file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
    else()
        file(GLOB sources CONFIGURE_DEPENDS *.cpp)
    endif()
    list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
    add_library(boardless_${name} STATIC ${sources})
    target_include_directories(boardless_${name} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>")
    target_link_libraries(boardless_${name} PUBLIC ${ARG_PUBLIC} PRIVATE fmt::fmt ${ARG_PRIVATE})
endfunction()

# boardless_embed(TARGET FILE...)
# Lets TARGET say `#include "FILE.inc"` to get the text of FILE as a string literal.
function(boardless_embed target)
    foreach(name IN LISTS ARGN)
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${name}")
        file(READ "${name}" text)
        file(CONFIGURE OUTPUT "embedded/${name}.inc" CONTENT "R\"embedded(@text@)embedded\"" @ONLY)
    endforeach()
    target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/embedded")
    target_compile_options(${target} PRIVATE -Wno-overlength-strings)
endfunction()

# Copies files into share/boardless/DESTINATION, where the program looks for them.
function(boardless_share destination)
    foreach(name IN LISTS ARGN)
        configure_file("${name}" "${BOARDLESS_SHARE_DIR}/${destination}/${name}" COPYONLY)
    endforeach()
endfunction()

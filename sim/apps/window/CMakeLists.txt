find_package(SFML 2.5 REQUIRED COMPONENTS audio graphics)
pkg_check_modules(DESKTOP REQUIRED IMPORTED_TARGET GLOBAL fontconfig gl x11)

boardless_library(window RECURSE PUBLIC boardless_profile boardless_run_command
    PRIVATE boardless_debug boardless_microphone boardless_picture sfml-audio sfml-graphics PkgConfig::DESKTOP)
# Xlib defines `None` and other plain words as macros.
set_source_files_properties(desktop.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

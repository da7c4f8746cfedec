boardless_library(run_command RECURSE
    PUBLIC boardless_run
    PRIVATE boardless_cache boardless_microphone boardless_profile boardless_serial boardless_storage
        boardless_trace nlohmann_json::nlohmann_json)

boardless_library(run RECURSE
    PUBLIC boardless_rewind boardless_scenario
    PRIVATE boardless_cache boardless_microphone boardless_profile boardless_serial boardless_storage
        boardless_trace nlohmann_json::nlohmann_json)

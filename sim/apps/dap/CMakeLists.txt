boardless_library(dap PUBLIC boardless_run_command PRIVATE boardless_debug boardless_window nlohmann_json::nlohmann_json)
boardless_share(. vscode/package.json vscode/adapter)

#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace boardless {

struct ProcessResult {
    int exit_code = 0;  ///< 128 + the signal's number if one ended it.
    std::string output;
    std::string errors;
};

/// Runs a program to its end, with no shell and no input. It gets SIGTERM if this program is asked to stop, or dies.
/// Throws InputError if it cannot be started. An `environment` of NAME=VALUE words replaces this program's.
ProcessResult run_process(const std::vector<std::string>& command, const std::filesystem::path& folder = {},
                          const std::optional<std::vector<std::string>>& environment = {});

}  // namespace boardless

#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>

#include "sim/support/cache/inputs.hpp"

namespace boardless {

/// Collects the inputs of all that this process and its later forks load or build, whether that succeeds or not.
/// A process has at most one. Without one, the functions below do nothing.
class InputLog {
public:
    InputLog();
    ~InputLog();
    InputLog(const InputLog&) = delete;
    InputLog& operator=(const InputLog&) = delete;

    /// What was logged since the last call.
    Inputs take();

private:
    off_t taken_ = 0;
};

void log_inputs(const Inputs& inputs);

// Call these before reading: a save in between then costs a second build, and is not missed.

void log_file(const std::filesystem::path& file);
/// See Inputs::note_names().
void log_names(const std::filesystem::path& folder, const std::string& pattern);
/// Whether it is a file, a folder or absent.
void log_presence(const std::filesystem::path& path);

}  // namespace boardless

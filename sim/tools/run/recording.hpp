#pragma once

#include <filesystem>
#include <string>

#include "sim/tools/run/run.hpp"
#include "sim/tools/scenario/recorder.hpp"

namespace boardless {

/// Records a run as a scenario that gets the same board and makes the same inputs.
class Recording final : public RunTool {
public:
    Recording(Run& run, const std::filesystem::path& file);

    /// Lets the first display settle, and adds a check of its picture. Returns the reference's path, which is empty if
    /// there is no display.
    std::string check_picture();
    /// Whether it holds anything that running the same command again would not bring back.
    bool has_play() const { return has_checks_ || !run_.journal().empty(); }
    /// Returns false if it is too long to be read back. Throws InputError.
    bool write() { return recorder_.write(run_.board().now()); }

private:
    Run& run_;
    Recorder recorder_;
    bool has_checks_ = false;
};

}  // namespace boardless

#pragma once

#include <filesystem>
#include <fstream>

#include "sim/support/files.hpp"
#include "sim/tools/profile/frame_meter.hpp"
#include "sim/tools/profile/profile.hpp"

namespace boardless {

/// A CSV file with a row for every frame. Which timer makes the frames, and a median budget, are known only at the end
/// of the run, so until then the frames wait in a temporary file. It must not outlive `meter`.
class FrameTable {
public:
    explicit FrameTable(FrameMeter& meter);

    /// Throws InputError if the file cannot be written.
    void write(const std::filesystem::path& path, const Profile& profile);

private:
    const FrameMeter& meter_;
    TemporaryFolder folder_;
    std::fstream spool_;
    Subscription subscription_;
};

}  // namespace boardless

#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>

namespace boardless {

/// How a run treats its reference pictures. It never writes one. The paths are real ones.
struct ReferenceOptions {
    /// A picture that differs is no failure, and goes into Outcome::references.
    bool updates = false;
    std::set<std::filesystem::path> kept;                 ///< These are compared as usual all the same.
    std::map<std::filesystem::path, std::string> drafts;  ///< PNGs that stand in for the files.
    std::string label;  ///< Goes into the names of the pictures that a failure leaves.
};

}  // namespace boardless

#pragma once

#include <string>
#include <vector>

#include "sim/tools/profile/profile.hpp"

namespace boardless {

/// The cycles that are estimated from sources, beside the exact ones of their binary.
struct EstimateCheck {
    /// Busy cycles for one call, or for the run or a frame.
    struct Entry {
        std::string name;
        std::uint64_t calls = 0;
        double estimate = 0;
        double exact = 0;
    };
    std::vector<Entry> entries;  ///< "[run]", "[frame]", and then the busiest functions first.
    bool compares_run = false;   ///< False if nothing tells how much work each run did.
    std::vector<std::string> unmatched;
    std::vector<std::string> inlined;
};

/// Two runs of one length get through different amounts of work, unless a timer paces them. So the run's estimate is
/// for the work that the binary did: each function's cycles are scaled to the binary's number of calls.
EstimateCheck check_estimate(const Profile& estimate, const Profile& exact);

/// A function that starts at another line in the binary than in the sources, which shows that the binary is of older
/// sources whatever the dates of the files. Null if there is none.
const FunctionProfile* find_moved_function(const Profile& estimate, const Profile& exact);

}  // namespace boardless

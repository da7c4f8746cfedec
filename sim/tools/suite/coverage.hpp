#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>
#include "sim/engine/cpu.hpp"
#include "sim/tools/profile/call_tree.hpp"

namespace boardless {

/// How often each line and function of the user's files has run.
struct FileCoverage {
    struct Function {
        int line = 0;
        std::uint64_t calls = 0;
    };

    std::map<int, std::uint64_t> lines;
    std::map<std::string, Function> functions;
    /// Of one run: the functions that its build left out, each with its first line and then those with code.
    std::map<std::string, std::vector<int>> unlinked;
};

/// By absolute path.
using Coverage = std::map<std::string, FileCoverage>;

/// Watches one run. Needs Probes::Lines, and must not outlive the CPU.
class CoverageMeter {
public:
    explicit CoverageMeter(Cpu& cpu);
    CoverageMeter(const CoverageMeter&) = delete;
    CoverageMeter& operator=(const CoverageMeter&) = delete;

    Coverage read() const;

private:
    Cpu& cpu_;
    CallTree calls_;
    Subscription subscription_;
};

/// Adds up the runs. A function that no build has linked counts as not run.
Coverage merge_coverage(const std::vector<Coverage>& runs);

/// The tracefile that `genhtml` reads.
std::string format_lcov(const Coverage& coverage);
/// The totals, and each file that has lines which never ran.
std::string format_coverage_summary(const Coverage& coverage);

}  // namespace boardless

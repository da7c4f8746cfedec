// Prints the CPU time of `profile` as a multiple of that of `run --headless`, on compute-bound programs.

#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>
#include <stdexcept>

#include "tests/harness/paths.hpp"
#include "tests/harness/workspace.hpp"

namespace {

using namespace boardless;

/// The first round fills the cache; the least of the rounds counts.
constexpr int kRounds = 4;

double children_seconds() {
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    const auto seconds = [](timeval time) { return static_cast<double>(time.tv_sec) + 1e-6 * time.tv_usec; };
    return seconds(usage.ru_utime) + seconds(usage.ru_stime);
}

double cpu_seconds(std::vector<std::string> command, const std::string& workload, const std::string& level) {
    const auto source = test::source_folder() / "tests/sim/profile/benchmark/workloads.c";
    command.insert(command.end(), {source.string(), "-DWORKLOAD=" + workload, level, "--for", "300s"});
    const double start = children_seconds();
    if (const ProcessResult result = test::Workspace().boardless(command); result.exit_code != 0) {
        throw std::runtime_error(result.errors);
    }
    return children_seconds() - start;
}

}  // namespace

int main() {
    fmt::print("{:<10} {:<5} {:>8} {:>10} {:>6}\n", "workload", "level", "run, s", "profile, s", "ratio");
    for (const char* workload : {"crc", "sort", "collide", "fib"}) {
        for (const char* level : {"-O0", "-O2"}) {
            double plain = 1e9;
            double profiled = 1e9;
            for (int round = 0; round < kRounds; ++round) {
                plain = std::min(plain, cpu_seconds({"run", "--headless"}, workload, level));
                profiled = std::min(profiled, cpu_seconds({"profile"}, workload, level));
            }
            fmt::print("{:<10} {:<5} {:>8.3f} {:>10.3f} {:>6.2f}\n", workload, level, plain, profiled,
                       profiled / plain);
        }
    }
}

#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace boardless::benchmark {

using Words = std::vector<std::string>;

/// Runs a command once, and gives the CPU time of it and its children. Throws if it fails.
double cpu_seconds(const Words& command);
/// The least of a few runs, after one that fills the caches.
double best_cpu_seconds(const Words& command);
double peak_mebibytes(const Words& command);

Words operator+(Words words, const Words& more);

}  // namespace boardless::benchmark

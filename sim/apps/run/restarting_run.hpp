#pragma once

#include <future>
#include <memory>
#include <optional>
#include <string>

#include "sim/apps/run/file_watch.hpp"
#include "sim/apps/run/run.hpp"

namespace boardless {

/// Makes a Run from its options, and with --watch a new one after each save.
class RestartingRun {
public:
    /// Makes the first run. Throws InputError, unless a save could fix the error and --watch is on.
    explicit RestartingRun(RunOptions options);

    /// Looks for a save, and builds on another thread. Returns true when a build has ended, well or not; its error is
    /// then printed.
    bool poll();
    bool is_building() const { return build_.valid(); }
    /// Why the last build made no new run.
    const std::optional<std::string>& error() const { return error_; }
    /// Null only if there is an error. The old run outlives a compile error.
    Run* current() const { return run_.get(); }

private:
    void restart(RunInputs inputs);
    void keep_error(const std::string& error);

    RunOptions options_;
    std::optional<FileWatch> watch_;  // The thread's alone while it builds.
    std::unique_ptr<Run> run_;
    std::optional<std::string> error_;
    std::future<RunInputs> build_;  // Last, since its end waits for the thread.
};

}  // namespace boardless

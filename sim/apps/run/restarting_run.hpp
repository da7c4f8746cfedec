#pragma once

#include <future>
#include <memory>
#include <optional>
#include <string>

#include "sim/apps/run/file_watch.hpp"
#include "sim/apps/run/run_inputs.hpp"
#include "sim/tools/run/history.hpp"

namespace boardless {

/// Makes a Run from its options, and with --watch a new one after each save.
class RestartingRun {
public:
    /// Makes the first run. `equip` adds the caller's tools to each. Throws InputError, unless a save could fix the
    /// error and --watch is on.
    explicit RestartingRun(RunOptions options, std::function<void(Run&)> equip = [](Run&) {});

    /// Looks for a save, and builds on another thread. Returns true when a build has ended, well or not; its error is
    /// then printed.
    bool poll();
    bool is_building() const { return build_.valid(); }
    /// Why the last build made no new run.
    const std::optional<std::string>& error() const { return error_; }
    /// Null only if there is an error. The old run outlives a compile error.
    History* current() const { return run_.get(); }
    /// That of the current run.
    const Program& program() const { return engine_->program(); }
    /// Finishes the current run, and returns the exit code.
    int finish();

private:
    void restart(RunInputs inputs);
    void keep_error(const std::string& error);

    RunOptions options_;
    std::function<void(Run&)> equip_;
    std::filesystem::path first_recording_;
    std::optional<FileWatch> watch_;  // The thread's alone while it builds.
    std::shared_ptr<const Engine> engine_;
    std::unique_ptr<History> run_;
    std::optional<std::string> error_;
    std::future<RunInputs> build_;  // Last, since its end waits for the thread.
};

}  // namespace boardless

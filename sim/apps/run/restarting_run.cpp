#include "sim/apps/run/restarting_run.hpp"

#include <chrono>
#include <iostream>
#include <thread>

#include "sim/support/input_error.hpp"

namespace boardless {
namespace {

/// An editor may save in several steps.
constexpr std::chrono::milliseconds kTimeToFinishSaving{50};

}  // namespace

RestartingRun::RestartingRun(RunOptions options) : options_(std::move(options)) {
    options_.check();
    if (options_.watch) {
        watch_.emplace();
    }
    try {
        restart(RunInputs::load(options_));
    } catch (const InputError& error) {
        if (!watch_ || watch_->is_empty()) {
            throw;
        }
        keep_error(error.what());
    }
}

bool RestartingRun::poll() {
    if (watch_ && !is_building() && watch_->has_changed()) {
        build_ = std::async(std::launch::async, [this] {
            std::this_thread::sleep_for(kTimeToFinishSaving);
            watch_->begin_build();
            return RunInputs::load(options_);
        });
    }
    if (!is_building() || build_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
        return false;
    }
    try {
        restart(build_.get());
    } catch (const InputError& error) {
        keep_error(error.what());
    }
    return true;
}

void RestartingRun::restart(RunInputs inputs) {
    if (run_) {
        run_->print_problems();
        run_.reset();
    }
    run_ = std::make_unique<Run>(options_, std::move(inputs));
    error_.reset();
}

void RestartingRun::keep_error(const std::string& error) {
    error_ = error;
    std::cerr << error << '\n';
}

}  // namespace boardless

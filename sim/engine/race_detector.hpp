#pragma once

#include <functional>
#include <map>
#include <vector>

#include "sim/engine/cpu_thread.hpp"
#include "sim/engine/shared_access.hpp"

namespace boardless {

/// Raises `race` for an access that a handler can come into the middle of, once that handler has been seen to use the
/// same bytes. Each access is checked only so many times in a row, so that a long run pays nothing.
class RaceDetector {
public:
    /// Has the engine begin or cease to call check() before an access.
    using Arm = std::function<void(std::size_t id, bool is_armed)>;

    RaceDetector(CpuThread& thread, Arm arm) : thread_(thread), arm_(std::move(arm)) {}

    /// The engine chooses `id`. The access is armed at once.
    void add(std::size_t id, const SharedAccess& access);
    void check(std::size_t id);

private:
    static constexpr int kTimesInARow = 1000;

    struct Check {
        SharedAccess access;
        int times_left = kTimesInARow;
        bool is_reported = false;
        std::vector<int> irqs;  ///< Those that it has run under, as CpuThread::serving() gives them.
    };
    /// An access that a handler has made.
    struct Rival {
        const SharedAccess* access;
        int irq;
        SourcePlace place;
    };

    void add_rival(const SharedAccess& access, int irq);
    void report(const SharedAccess& access, const Rival& rival);

    CpuThread& thread_;
    Arm arm_;
    std::map<std::size_t, Check> checks_;
    std::vector<Rival> rivals_;
};

}  // namespace boardless

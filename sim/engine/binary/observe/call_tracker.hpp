#pragma once

#include <vector>

#include "sim/engine/binary/code_cache.hpp"
#include "sim/engine/binary/observe/places.hpp"
#include "sim/engine/cpu_thread.hpp"
#include "sim/engine/parked_tasks.hpp"
#include "sim/engine/task_tracker.hpp"
#include "sim/program/linked/linked_file.hpp"

namespace boardless::binary {

/// Tells observers when functions and interrupts begin and end. It goes by the code that runs and the stack frame that
/// it runs in, so it also follows tail calls, inlined calls, longjmp and task switches.
class CallTracker {
public:
    /// With a `log` it follows every function; otherwise those that are watched.
    CallTracker(Core& core, CpuThread& thread, CodeCache& code, TaskTracker& tasks, const LinkedFile& file,
                CallLog* log);

    Subscription watch(CpuObserver& observer, FunctionId function);

    /// Before an instruction that the interpreter runs.
    void arrive(std::uint32_t address) {
        if ((log_ != nullptr || followed_[address / 2]) && !is_in(map_.at(address).scope)) {
            follow(address, map_.at(address).scope);
        }
    }
    /// Whether arrive() has nothing to do for the instructions of that scope, in the present frame.
    bool is_in(CodeMap::ScopeId scope) const {
        return scope == CodeMap::kNoScope || scope == start_up_ ||
               (!open_.empty() && open_.back().scope == scope && open_.back().frame == core_.frame);
    }
    void interrupt_entered(int irq);
    /// A return has taken its address from `frame`.
    void returned(std::uint16_t frame);
    /// Call it after each TaskTracker::load().
    void drop_frames_from(std::uint16_t top);
    /// The program has begun a task, which has no frame yet.
    void task_started();
    /// For a jump to the start of the program.
    void close_all();
    /// For a reset, which observers hear of themselves.
    void forget();

    /// As in CpuThread.
    int serving() const;
    /// Where a task that is switched out has stopped.
    Position position_of(TaskId task) const { return parked_.at(task).position; }

private:
    using ScopeId = CodeMap::ScopeId;

    struct Open {
        ScopeId scope = CodeMap::kNoScope;  ///< None for an interrupt.
        std::uint16_t frame = 0;
        bool is_announced = false;  ///< To its watchers, who count only calls that they saw begin.
        int irq = 0;
    };

    struct Parked {
        std::vector<Open> open;
        Position position;
    };

    void switch_to(TaskId task, bool is_fresh);
    void set_followed_frame();
    void follow(std::uint32_t address, ScopeId innermost);
    void open(ScopeId scope, bool is_announced);
    void close_innermost();
    void report(const Open& call, bool is_return);
    void follow_words_of(const CodeMap::Scope& scope);

    Core& core_;
    CpuThread& thread_;
    CodeCache& code_;
    TaskTracker& tasks_;
    const CodeMap& map_;
    CallLog* log_;
    ScopeId start_up_;
    std::vector<bool> followed_;  ///< By address / 2.
    std::vector<Open> open_;
    ParkedTasks<Parked> parked_;
    std::vector<ScopeId> chain_;
    Subscription switches_;
};

}  // namespace boardless::binary

#include "sim/engine/binary/observe/call_tracker.hpp"

#include <algorithm>

namespace boardless::binary {

CallTracker::CallTracker(Core& core, CpuThread& thread, CodeCache& code, const LinkedFile& file, CallLog* log)
    : core_(core),
      thread_(thread),
      code_(code),
      map_(file.code),
      log_(log),
      start_up_(map_.outermost(map_.at(code.decode(0).target).scope)),
      followed_(core.op_count) {}

Subscription CallTracker::watch(CpuObserver& observer, FunctionId function) {
    for (const CodeMap::Scope& scope : map_.scopes()) {
        if (scope.function == function) {
            follow_words_of(scope);
        }
    }
    return thread_.watch_function(observer, function);
}

// A function is left by a return, but an inlined one at any instruction of its host.
void CallTracker::follow_words_of(const CodeMap::Scope& scope) {
    const ScopeId host = map_.outermost(scope.caller);
    std::uint32_t address = host == CodeMap::kNoScope ? scope.start : map_.scopes()[host].start;
    for (bool goes_on = true; goes_on && code_.can_run(address); address += 2) {
        followed_[address / 2] = true;
        code_.keep_slow(address);
        goes_on = host != CodeMap::kNoScope && map_.outermost(map_.at(address + 2).scope) == host;
    }
}

void CallTracker::follow(std::uint32_t address) {
    const ScopeId innermost = map_.at(address).scope;
    if (innermost == CodeMap::kNoScope ||
        (!open_.empty() && open_.back().scope == innermost && open_.back().frame == core_.frame)) {
        return;
    }
    chain_.clear();
    for (ScopeId scope = innermost; scope != CodeMap::kNoScope; scope = map_.scopes()[scope].caller) {
        chain_.insert(chain_.begin(), scope);
    }
    const bool is_start = map_.scopes()[chain_.front()].start == address;
    // The linker's stubs for function pointers lie among other code.
    const isa::Instruction& instruction = code_.at(address).instruction;
    const bool is_stub = instruction.operation == isa::Operation::Jump && instruction.words == 2;
    // A function in assembly may call a label within itself, which is no new function.
    const bool is_own_subroutine =
        !open_.empty() && open_.back().scope == innermost && open_.back().frame < core_.frame;
    if (chain_.front() == start_up_ || (!is_start && (is_stub || is_own_subroutine))) {
        return;
    }
    while (!open_.empty() && open_.back().frame > core_.frame) {
        close_innermost();
    }
    // Functions that have jumped to one another share a frame, and end together.
    std::size_t first = open_.size();
    for (std::size_t index = open_.size(); index-- > 0 && open_[index].frame == core_.frame;) {
        first = open_[index].scope == chain_.front() ? index : first;
    }
    std::size_t kept = 0;
    while (kept < chain_.size() && first + kept < open_.size() && open_[first + kept].scope == chain_[kept]) {
        ++kept;
    }
    while (open_.size() > first + kept) {
        close_innermost();
    }
    for (; kept < chain_.size(); ++kept) {
        open(chain_[kept], kept > 0 || is_start);
    }
}

void CallTracker::open(ScopeId scope, bool is_announced) {
    core_.followed_frame = core_.frame;
    report(open_.emplace_back(Open{scope, core_.frame, is_announced}), false);
}

void CallTracker::close_innermost() {
    const Open call = open_.back();
    open_.pop_back();
    core_.followed_frame = open_.empty() ? 0 : open_.back().frame;
    report(call, true);
}

void CallTracker::report(const Open& call, bool is_return) {
    if (call.scope == CodeMap::kNoScope) {
        thread_.tell(is_return ? &CpuObserver::interrupt_left : &CpuObserver::interrupt_entered, call.irq,
                     thread_.cycle);
        return;
    }
    const FunctionId function = map_.scopes()[call.scope].function;
    if (log_ != nullptr) {
        thread_.keep_this_pass();
        log_->calls[log_->count++] = {thread_.cycle, function, is_return ? 1U : 0U};
        if (log_->count == CallLog::kLength) {
            thread_.empty_call_log();
        }
    }
    if (call.is_announced) {
        thread_.tell_call(function, is_return);
    }
}

void CallTracker::interrupt_entered(int irq) {
    while (!open_.empty() && open_.back().frame >= core_.frame) {
        close_innermost();
    }
    core_.followed_frame = core_.frame;
    report(open_.emplace_back(Open{.frame = core_.frame, .irq = irq}), false);
}

void CallTracker::returned(std::uint16_t frame, std::uint16_t expected) {
    const bool is_other_stack = frame > expected && core_.frame != expected;
    while (!open_.empty() && (open_.back().frame >= frame || is_other_stack)) {
        close_innermost();
    }
}

int CallTracker::serving() const {
    const auto interrupt = std::ranges::find(open_.rbegin(), open_.rend(), CodeMap::kNoScope, &Open::scope);
    return interrupt != open_.rend() ? interrupt->irq : -1;
}

void CallTracker::close_all() {
    while (!open_.empty()) {
        close_innermost();
    }
}

void CallTracker::forget() {
    open_.clear();
    core_.followed_frame = 0;
}

}  // namespace boardless::binary

#include "sim/cpu/core/poll_skipper.hpp"

#include <algorithm>
#include <cctype>

namespace boardless {
namespace {

/// A loop whose registers may move this soon is not worth examining for `stuck`.
constexpr Cycle kShortWait = 64;

bool is_timer_flag(const std::string& name) {
    return name.size() > 1 && name[0] == 'T' && std::isdigit(static_cast<unsigned char>(name[1])) != 0;
}

}  // namespace

PollSkipper::PollSkipper(Image& image, Sequencer& sequencer, RegisterPort& registers, DiagnosticLog& log, bool may_skip)
    : image_(image),
      sequencer_(sequencer),
      registers_(registers),
      log_(log),
      stuck_(image, sequencer, registers),
      may_skip_(may_skip),
      timer_flags_(image.device.memory.ram_start / 2) {
    for (const VectorInfo& vector : image.device.vectors) {
        if (is_timer_flag(vector.flag.name)) {
            timer_flags_[image.device.find_register(vector.flag_register)->address / 2] |= vector.flag.mask();
        }
    }
}

PollSkipper::Reads PollSkipper::reads_since(Cycle start) const {
    Reads reads;
    for (; registers_.recent_read(reads.count).cycle > start; ++reads.count) {
        if (reads.count + 1 == RegisterPort::kRememberedReads) {
            return {reads.count, 0, false};
        }
        const RegisterAccess& read = registers_.recent_read(reads.count);
        reads.steady_until = std::min(reads.steady_until, read.steady_until);
        reads.only_timer_flags &= (read.mask & timer_flags_[read.address / 2]) != 0;
    }
    return reads;
}

void PollSkipper::passed_idly(std::size_t index, Cycle pass_start) {
    const PollingLoopInfo& loop = image_.manifest.polling_loops[index];
    // An interrupt or an inner loop may have taken part of the pass.
    const Cycle start = std::max({pass_start, sequencer_.last_interrupt_end(), last_end_});
    const bool follows_a_pass = index == last_loop_ && pass_start == last_end_;
    const Reads reads = reads_since(start);
    const bool is_whole = start == pass_start && sequencer_.last_alarm() <= pass_start;

    waiting_since_ = follows_a_pass ? waiting_since_ : pass_start;
    if (is_whole && reads.steady_until > sequencer_.cycle + kShortWait &&
        judged_at_ <= std::max(waiting_since_, sequencer_.last_alarm())) {
        judged_at_ = sequencer_.cycle;
        if (stuck_.judge(index, reads.count)) {
            keep_this_pass();  // Or the warning would be counted for every pass that is skipped.
        }
    }
    last_length_ = sequencer_.cycle - pass_start;
    if (may_skip_ && is_whole && sequencer_.last_yield() <= pass_start && kept_at_ <= pass_start) {
        // A pass may end after its registers have moved, as long as it has read them before.
        const Cycle after_last_read = sequencer_.cycle - registers_.recent_read(0).cycle;
        const Cycle deadline = sequencer_.deadline();
        const Cycle until =
            reads.steady_until < deadline ? std::min(reads.steady_until + after_last_read, deadline) : deadline;
        skip(loop, pass_start, until, follows_a_pass);
    }
    if (!image_.counters.empty()) {
        const auto counts = image_.counters.subspan(loop.first_counter, loop.counter_count);
        counts_before_.assign(counts.begin(), counts.end());
    }

    last_loop_ = index;
    last_start_ = start;
    last_end_ = sequencer_.cycle;
    if (last_end_ > start) {
        sequencer_.tell(&CpuObserver::waited, reads.only_timer_flags ? WaitKind::Event : WaitKind::Peripheral,
                        last_end_ - start, last_end_);
    }
}

void PollSkipper::skip(const PollingLoopInfo& loop, Cycle pass_start, Cycle until, bool follows_a_pass) {
    const Cycle length = sequencer_.cycle - pass_start;
    const bool counts_lines = !image_.counters.empty();
    // What a pass adds to the line counters is known only from two passes in a row, and only within one function.
    if (length == 0 || until <= sequencer_.cycle + length || (counts_lines && (!follows_a_pass || loop.has_calls))) {
        return;
    }
    const std::uint64_t passes = (until - 1 - sequencer_.cycle) / length;
    if (!log_.repeat(sequencer_.time_of(pass_start), passes)) {
        return;
    }
    sequencer_.cycle += passes * length;
    if (counts_lines) {
        for (std::size_t i = 0; i < loop.counter_count; ++i) {
            std::uint64_t& count = image_.counters[loop.first_counter + i];
            count += (count - counts_before_[i]) * passes;
        }
    }
}

std::string PollSkipper::describe() const {
    if (last_end_ == 0 || sequencer_.cycle - last_end_ > last_length_) {
        return "";
    }
    const std::string subjects = stuck_.name_subjects(last_loop_, reads_since(last_start_).count);
    return subjects.empty() ? "in an empty loop" : "polling " + subjects;
}

}  // namespace boardless

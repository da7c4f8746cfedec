#include "sim/tools/debug/stop_finder.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <climits>
#include "sim/support/diagnostic_text.hpp"

namespace boardless {

StopFinder::StopFinder(Board& board) : board_(board), cpu_(board.cpu()), debuggee_(cpu_.debuggee()) {
    debuggee_.listen(this);
    subscriptions_.push_back(cpu_.add_observer(*this));
    subscriptions_.push_back(board.log().watch([this](const Diagnostic& diagnostic) { note_diagnostic(diagnostic); }));
    begin({});
}

StopFinder::~StopFinder() {
    debuggee_.listen(nullptr);
}

void StopFinder::begin(Search search) {
    search_ = std::move(search);
    conditions_.forget();
    std::vector<StopPointId> armed;
    is_armed_.assign(stop_points_.size(), false);
    for (const Breakpoint& breakpoint : search_.breakpoints.in_code) {
        for (const StopPointId point : breakpoint.stop_points) {
            is_armed_[armed.emplace_back(point)] = true;
        }
    }
    debuggee_.arm(armed);
    watched_.clear();
    register_watches_.clear();
    for (const Watchpoint& watchpoint : search_.breakpoints.in_data) {
        Watched& watched =
            watched_.emplace_back(Watched{.watchpoint = watchpoint, .bit_address = watchpoint.bit_address});
        if (!watchpoint.bit_address) {
            watched.expression.emplace(cpu_.program(), watchpoint.name);
        } else if (*watchpoint.bit_address / 8 < board_.device().memory.ram_start) {
            register_watches_.push_back(cpu_.watch_register(*this, *watchpoint.bit_address / 16 * 2));
        }
        locate(watched);
        watched.before.assign(watched.bytes.begin(), watched.bytes.end());
    }
    const bool traces_all = !watched_.empty() || (search_.step && !search_.steps_back_from);
    debuggee_.trace_from(
        traces_all ? 0 : std::min(search_.steps_back_from.value_or(kNever), search_.end ? search_.end->cycle : kNever));
    list_steady_words();
    debuggee_.pass_while_steady(steady_words_);
    debuggee_.take_passed();
    // A search with an end starts at a snapshot, which may lie in the middle of a line.
    previous_ = search_.end ? std::nullopt : std::optional(search_.origin);
    std::ranges::fill(interrupted_, std::nullopt);
    for (auto& of_task : parked_.all()) {
        std::ranges::fill(of_task, std::nullopt);
    }
    candidates_.clear();
    step_back_.reset();
    has_reached_end_ = false;
}

// Going back needs the whole moment of the line that wrote, and a step needs every line.
void StopFinder::list_steady_words() {
    steady_words_.clear();
    const MemoryMap& map = board_.device().memory;
    const auto is_in_ram = [&](const Watched& watched) {
        const std::uint32_t first = watched.watchpoint.bit_address.value_or(0) / 8;
        return first >= map.ram_start && first + watched.bytes.size() <= map.ram_end;
    };
    if (search_.end || search_.step || !std::ranges::all_of(watched_, is_in_ram)) {
        return;
    }
    for (const Watched& watched : watched_) {
        const std::uint32_t first = watched.bit_address.value_or(0) / 8;
        for (std::uint32_t word = first & ~1U; word < first + watched.bytes.size(); word += 2) {
            steady_words_.push_back(word);
        }
    }
}

void StopFinder::note_passed() {
    if (const std::optional<StopPointId> point = steady_words_.empty() ? std::nullopt : debuggee_.take_passed()) {
        previous_ = Moment{.point = *point};
    }
}

Moment StopFinder::now() const {
    return {.cycle = cpu_.cycle(),
            .time = board_.now(),
            .depth = {static_cast<int>(interrupted_.size()), debuggee_.frame_address(), INT_MAX},
            .task = parked_.running()};
}

void StopFinder::reached(StopPointId point, Cycle cycle) {
    const StopPoint& info = stop_points_[point];
    const Moment here{.cycle = cycle,
                      .time = clock_.time_of(cycle),
                      .point = point,
                      .depth = {static_cast<int>(interrupted_.size()), debuggee_.frame_address(), info.inline_depth},
                      .task = parked_.running()};
    // A change inside a library's function is attributed to the line that called it.
    if (!watched_.empty() && (info.place.line != 0 || !cpu_.program().missing_symbols.empty())) {
        note_passed();
        if (may_have_changed()) {
            look_for_changes(false);
        }
        previous_ = here;
        if (!steady_words_.empty()) {
            debuggee_.pass_while_steady(steady_words_);
        }
    }
    for (auto& [stop, condition] : candidates_) {
        stop.moment = stop.writer ? here : stop.moment;
    }
    const std::optional<Moment>& end = search_.end;
    has_reached_end_ |= end && (cycle > end->cycle || (cycle == end->cycle && point == end->point));
    if (!has_reached_end_) {
        for (std::size_t i = 0; is_armed_[point] && i < search_.breakpoints.in_code.size(); ++i) {
            if (const Breakpoint& each = search_.breakpoints.in_code[i];
                std::ranges::count(each.stop_points, point) != 0 &&
                (each.condition.empty() || !conditions_.is_false(each.id, each.condition, point))) {
                candidates_.emplace_back(
                    Stop{each.function.empty() ? Stop::Cause::Breakpoint : Stop::Cause::FunctionBreakpoint,
                         here,
                         "",
                         {each.id}},
                    each.condition);
            }
        }
        if (search_.steps_back_from) {
            step_back_ = counts_as_line(info) && here.task == search_.origin.task &&
                                 here.depth <= search_.origin.depth && !is_origins_line(here)
                             ? here
                             : step_back_;
        } else if (search_.step && ends_step(here)) {
            candidates_.emplace_back(Stop{Stop::Cause::Step, here}, "");
        }
    }
    if (has_reached_end_ || !candidates_.empty()) {
        cpu_.pause();
    }
}

bool StopFinder::counts_as_line(const StopPoint& point) const {
    return point.begins_line || search_.step->by_instruction;
}

bool StopFinder::is_origins_line(const Moment& moment) const {
    const Moment& origin = search_.origin;
    if (origin.point == Moment::kBetweenStopPoints || search_.step->by_instruction || moment.depth != origin.depth) {
        return false;
    }
    const StopPoint& point = stop_points_[moment.point];
    const StopPoint& start = stop_points_[origin.point];
    return point.place.line == start.place.line && point.place.file == start.place.file;
}

// A step enters no handler and no other task. Once its function has returned, it goes on as a step of the caller's
// line.
bool StopFinder::ends_step(const Moment& here) {
    const StopPoint& point = stop_points_[here.point];
    Moment& origin = search_.origin;
    const StepRequest::Kind kind = search_.step->kind;
    if (here.task != origin.task || here.depth.interrupts > origin.depth.interrupts ||
        (point.place.line == 0 && !search_.step->by_instruction)) {
        return false;
    }
    const bool knows_inlining = origin.point != Moment::kBetweenStopPoints;
    const bool has_returned =
        here.depth < Depth{origin.depth.interrupts, origin.depth.frame, knows_inlining ? origin.depth.inlined : 0};
    if (kind == StepRequest::Kind::Out || (has_returned && counts_as_line(point))) {
        return has_returned;
    }
    origin = has_returned ? here : origin;
    return counts_as_line(point) && !is_origins_line(here) &&
           (kind == StepRequest::Kind::Into || here.depth <= origin.depth);
}

void StopFinder::locate(Watched& watched) {
    if (watched.expression) {
        const std::optional<Location> location = watched.expression->locate(board_);
        watched.bit_address = location ? std::optional(location->bit_address) : std::nullopt;
    }
    const std::uint32_t first = watched.bit_address.value_or(0);
    const std::uint32_t count = watched.bit_address ? (first % 8 + watched.watchpoint.bits + 7) / 8 : 0;
    const std::span<const std::uint8_t> rest = board_.memory_at(first / 8, count).subspan(first / 8);
    watched.bytes = rest.first(std::min<std::size_t>(count, rest.size()));
}

// It runs at every line, and most watched objects are a few bytes that stay where they are.
inline bool StopFinder::may_have_changed() const {
    unsigned differences = 0;
    for (const Watched& watched : watched_) {
        if (watched.expression || watched.before.size() != watched.bytes.size() || watched.bytes.size() > 4) {
            return true;
        }
        for (std::size_t i = 0; i < watched.bytes.size(); ++i) {
            differences |= watched.bytes[i] ^ watched.before[i];
        }
    }
    return differences != 0;
}

void StopFinder::look_for_changes(bool rereads_registers) {
    note_passed();
    for (Watched& watched : watched_) {
        if (rereads_registers || watched.expression) {
            locate(watched);
        }
        auto& [watchpoint, expression, bit_address, after, before] = watched;
        if (!bit_address || std::ranges::equal(before, after)) {
            continue;
        }
        const bool is_number = watchpoint.bits <= 32 && !before.empty();
        const std::uint64_t from = read_bits(before, *bit_address % 8, static_cast<int>(watchpoint.bits));
        const std::uint64_t to = read_bits(after, *bit_address % 8, static_cast<int>(watchpoint.bits));
        if (previous_ && (!is_number || from != to)) {
            const std::string change = is_number ? fmt::format(" from 0x{:X} to 0x{:X}", from, to) : "";
            const StopPoint writer =
                previous_->point != Moment::kBetweenStopPoints ? stop_points_[previous_->point] : StopPoint();
            const std::string place =
                writer.place.line != 0 ? " at " + format_place(cpu_.program().place(writer.place)) : "";
            candidates_.emplace_back(Stop{Stop::Cause::DataBreakpoint,
                                          now(),
                                          watchpoint.name + " changes" + change + place,
                                          {watchpoint.id},
                                          previous_},
                                     watchpoint.condition);
        }
        before.assign(after.begin(), after.end());
        debuggee_.pass_while_steady({});  // The next line may undo the change.
    }
}

void StopFinder::register_accessed(RegisterAccess& access) {
    if (access.is_write) {
        look_for_changes(true);
    }
}

void StopFinder::interrupt_entered(int /*irq*/, Cycle /*cycle*/) {
    note_passed();
    interrupted_.push_back(previous_);
}

void StopFinder::interrupt_left(int /*irq*/, Cycle /*cycle*/) {
    look_for_changes(false);
    if (!interrupted_.empty()) {
        previous_ = interrupted_.back();
        interrupted_.pop_back();
    }
}

// A step into the very line that switches goes on in the other task.
void StopFinder::task_switched(TaskId task, bool is_fresh, Cycle /*cycle*/) {
    Moment& origin = search_.origin;
    if (search_.step && search_.step->kind == StepRequest::Kind::Into && origin.task == parked_.running() &&
        std::ssize(interrupted_) <= origin.depth.interrupts) {
        origin = {.depth = {INT_MAX}, .task = task};
    }
    parked_.switch_to(task, interrupted_);
    if (is_fresh) {
        interrupted_.clear();
    }
}

void StopFinder::restarted(Cycle /*cycle*/) {
    interrupted_.clear();
    parked_.clear();
    debuggee_.take_passed();
    previous_.reset();
    if (!search_.steps_back_from) {
        search_.origin = {.depth = {0, INT_MAX}};
    }
}

void StopFinder::note_diagnostic(const Diagnostic& diagnostic) {
    Moment here = now();
    here.diagnostic = static_cast<int>(board_.log().diagnostics().size()) - 1;
    const Breakpoints& wanted = search_.breakpoints;
    if (search_.end && search_.end->diagnostic == here.diagnostic) {
        has_reached_end_ = true;
        cpu_.pause();
    } else if (diagnostic.severity == Severity::Warning ? wanted.on_warnings
                                                        : diagnostic.severity == Severity::Note && wanted.on_notes) {
        candidates_.emplace_back(Stop{Stop::Cause::Diagnostic, here, format_diagnostic(diagnostic)}, "");
        cpu_.pause();
    }
}

// A condition that cannot be evaluated stops the run, so that the user sees the error.
bool StopFinder::holds(const std::string& condition, Stop& stop) {
    if (condition.empty()) {
        return true;
    }
    try {
        const std::vector<StackFrame> stack = debuggee_.stack();
        const Scope scope = stack.empty() ? Scope() : Scope{stack[0].locals, stack[0].place};
        const Value value = Expression(cpu_.program(), condition, scope).evaluate(board_);
        return value.type.kind() == Type::Kind::Array || value.number() != 0;
    } catch (const ExpressionError& error) {
        stop.text = fmt::format("the condition '{}' cannot be worked out: {}", condition, error.what());
        return true;
    }
}

std::optional<Stop> StopFinder::take() {
    std::optional<Stop> found;
    for (auto& [stop, condition] : std::exchange(candidates_, {})) {
        if (!holds(condition, stop)) {
            continue;
        }
        if (!found) {
            found = stop;
        } else if (search_.end && stop.moment.point != Moment::kBetweenStopPoints && !stop.writer) {
            found = stop;  // A reverse search wants the latest stop, and a stop point follows the write.
        } else {
            std::ranges::copy(stop.breakpoints, std::back_inserter(found->breakpoints));
        }
    }
    return found;
}

std::optional<Stop> StopFinder::take_last_change() {
    look_for_changes(false);
    return take();
}

}  // namespace boardless

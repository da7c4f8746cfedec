#include "sim/engine/source/runtime/source_debuggee.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "sim/engine/source/runtime/flow/dispatcher.hpp"

namespace boardless {

void SourceDebuggee::reach(StopPointId point) {
    if (listener_ != nullptr) {
        listener_->reached(point, sequencer_.cycle);
    }
    sequencer_.pause_if_requested();
}

void SourceDebuggee::reached(StopPointId word, Cycle cycle) {
    if (const auto found = std::ranges::lower_bound(words_, word); found != words_.end() && *found == word) {
        listener_->reached(stop_points_.size() - (words_.end() - found), cycle);
    }
}

void SourceDebuggee::listen(StopPointListener* listener) {
    listener_ = listener;
    if (sequencer_.dispatcher == nullptr) {
        return;
    }
    Debuggee& assembly = sequencer_.dispatcher->executor.debuggee;
    assembly.listen(listener != nullptr ? this : nullptr);
    stop_points_.resize(image_.manifest.stop_points.size());
    words_.clear();
    for (const auto& [address, place] : image_.manifest.assembly.lines) {
        if (!sequencer_.dispatcher->map.is_inline(address)) {
            StopPoint& point = stop_points_.emplace_back(assembly.stop_points()[words_.emplace_back(address / 2)]);
            point.takes_breakpoint = point.begins_line = sequencer_.dispatcher->map.file.code.at(address).starts_line;
            point.is_entry = sequencer_.dispatcher->map.file.code.starting_at(address) != CodeMap::kNoScope;
        }
    }
}

void SourceDebuggee::arm(const std::vector<StopPointId>& stop_points) {
    std::ranges::fill(image_.armed_stop_points, 0);
    std::vector<StopPointId> words;
    for (const StopPointId point : stop_points) {
        if (point < image_.armed_stop_points.size()) {
            image_.armed_stop_points[point] = 1;
        } else {
            words.push_back(words_.at(point - image_.armed_stop_points.size()));
        }
    }
    if (sequencer_.dispatcher != nullptr) {
        sequencer_.dispatcher->executor.debuggee.arm(words);
    }
}

void SourceDebuggee::trace_from(Cycle cycle) {
    image_.state.trace_from = cycle;
    if (sequencer_.dispatcher != nullptr) {
        sequencer_.dispatcher->executor.debuggee.trace_from(cycle);
    }
}

void SourceDebuggee::pass_while_steady(std::span<const std::uint16_t> addresses) {
    abi::State& state = image_.state;
    state.watched_count = addresses.size() <= state.watched_words.size() ? addresses.size() : 0;
    for (std::size_t i = 0; i < state.watched_count; ++i) {
        state.watched_words[i] = {addresses[i], image_.core.word(addresses[i])};
    }
}

std::optional<StopPointId> SourceDebuggee::take_passed() {
    const std::uint32_t point = std::exchange(image_.state.last_passed, abi::kNonePassed);
    return point != abi::kNonePassed ? std::optional(point) : std::nullopt;
}

std::uint64_t SourceDebuggee::locals_number() const {
    constexpr std::uint64_t kMixer = 0x9E3779B97F4A7C15;
    const abi::Context context = sequencer_.where();
    const abi::LocalCell* const block = cells_at(context);
    std::uint64_t number = context * kMixer + reinterpret_cast<std::uintptr_t>(block);
    for (std::size_t i = 0; block != nullptr && i < image_.manifest.cell_blocks[block->value].size(); ++i) {
        number = number * kMixer + static_cast<unsigned>(block[i + 1].holds);
    }
    return number;
}

std::vector<StackFrame> SourceDebuggee::stack_from(abi::Context context) const {
    std::vector<StackFrame> frames;
    for (; context != abi::kNowhere; context = image_.caller_of(context)) {
        for (int id = static_cast<int>(abi::site_of(context)); id >= 0 && !image_.is_library(id);
             id = image_.manifest.sites[id].inlined_at) {
            frames.push_back({.place = image_.describe({static_cast<SiteId>(id)}).front(),
                              .locals = locals_at(image_.manifest.sites[id], context)});
        }
    }
    return frames;
}

abi::LocalCell* SourceDebuggee::cells_at(abi::Context context) const {
    // A frame is empty before its function has begun, and after it has returned.
    if (!sequencer_.has_calls() || image_.manifest.cell_blocks.empty() || image_.is_assembly(abi::site_of(context)) ||
        abi::top_of(context) == abi::base_of(context)) {
        return nullptr;
    }
    abi::LocalCell* const block = image_.cell_blocks[abi::base_of(context) / 2];
    // A deleted task still shows its calls, though another may have taken their frames.
    return block != nullptr && block->value < image_.manifest.cell_blocks.size() ? block : nullptr;
}

std::vector<Local> SourceDebuggee::locals_at(const Site& site, abi::Context context) const {
    abi::LocalCell* const block = cells_at(context);
    if (block == nullptr) {
        return {};
    }
    const std::vector<LocalInfo>& infos = image_.manifest.cell_blocks[block->value];
    std::multimap<int, Local> by_line;
    for (std::size_t i = 0; i < infos.size(); ++i) {
        const LocalInfo& info = infos[i];
        if (info.name.empty() || info.function != site.place.function || info.inlined_at != site.inlined_at ||
            site.place.line < info.first_line || site.place.line > info.last_line) {
            continue;
        }
        abi::LocalCell& cell = block[i + 1];
        Local local{.name = info.name, .type = info.type};
        if (cell.holds == abi::LocalCell::Holds::Address) {
            local.address = static_cast<std::uint16_t>(cell.value);
        } else if (cell.holds == abi::LocalCell::Holds::Value || info.is_writable) {
            local.cell = {reinterpret_cast<std::uint8_t*>(&cell.value), sizeof cell.value};
            local.is_writable = info.is_writable;
        }
        by_line.emplace(info.first_line, std::move(local));
    }
    std::vector<Local> locals;
    for (auto& [line, local] : by_line) {
        locals.push_back(std::move(local));
    }
    return locals;
}

}  // namespace boardless

#include "sim/engine/source/runtime/source_debuggee.hpp"

#include <algorithm>
#include <map>

namespace boardless {

void SourceDebuggee::reach(StopPointId point) {
    if (listener_ != nullptr) {
        listener_->reached(point, sequencer_.cycle);
    }
    sequencer_.pause_if_requested();
}

void SourceDebuggee::arm(const std::vector<StopPointId>& stop_points) {
    std::ranges::fill(image_.armed_stop_points, 0);
    for (const StopPointId point : stop_points) {
        image_.armed_stop_points[point] = 1;
    }
}

std::vector<StackFrame> SourceDebuggee::stack() {
    std::vector<StackFrame> frames;
    for (abi::Context context = sequencer_.context; context != abi::kNowhere; context = image_.caller_of(context)) {
        for (int id = static_cast<int>(abi::site_of(context)); id >= 0 && !image_.is_library(id);
             id = image_.manifest.sites[id].inlined_at) {
            frames.push_back({.place = image_.describe({static_cast<SiteId>(id)}).front(),
                              .locals = locals_at(image_.manifest.sites[id], context)});
        }
    }
    return frames;
}

std::vector<Local> SourceDebuggee::locals_at(const Site& site, abi::Context context) const {
    if (!sequencer_.has_calls() || image_.manifest.cell_blocks.empty()) {
        return {};
    }
    abi::LocalCell* const block = image_.cell_blocks[abi::base_of(context) / 2];
    const std::vector<LocalInfo>& infos = image_.manifest.cell_blocks.at(block->value);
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

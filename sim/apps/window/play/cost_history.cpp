#include "sim/apps/window/play/cost_history.hpp"
#include <fmt/core.h>
#include "sim/support/diagnostic_text.hpp"

namespace boardless::gui {

namespace {

/// A function that has been renamed is no reason to keep the window shut.
ProfileSetup setup_for_window(const Board& board) {
    ProfileSetup setup = usable_profile_setup(board);
    const auto is_gone = [&](const PlacedName& name) {
        const bool gone = board.engine().program().find_functions(name.name).empty();
        if (gone) {
            fmt::print(stderr, "{}: note: the firmware has no function '{}', so the window leaves it out\n",
                       format_place(name.place), name.name);
        }
        return gone;
    };
    if (setup.frame && is_gone(*setup.frame)) {
        setup.frame.reset();
    }
    std::erase_if(setup.watch, is_gone);
    return setup;
}

}  // namespace

CostHistory::CostHistory(Board& board, const std::function<void()>& frame_ended)
    : meter_(board, setup_for_window(board)) {
    meter_.on_frame([this, frame_ended](const Frame& frame) {
        if (source_ != meter_.source()) {
            source_ = meter_.source();
            bars_.clear();
        }
        // A run that goes there must have seen the frame end, or the next step would end at once.
        bars_.push_back({frame.cost(), frame.watched, frame.end + kNanosecond});
        if (bars_.size() > CostView::kMostBars) {
            bars_.pop_front();
        }
        frame_ended();
    });
}

std::optional<CostView> CostHistory::view() const {
    if (!has_frames() && meter_.calls().stats().empty()) {
        return std::nullopt;
    }
    const FrameSummary summary = meter_.summary();
    CostView view{.source = meter_.source_name(),
                  .budget = summary.budget,
                  .frames_over = summary.over_budget,
                  .frame = {"frame", summary.count, bars_.empty() ? 0 : bars_.back().cost, summary.max},
                  .bars = bars_};
    for (const CallStats& stats : meter_.calls().stats()) {
        view.functions.push_back({stats.name, stats.durations.count(), stats.last, stats.durations.max()});
    }
    return view;
}

}  // namespace boardless::gui

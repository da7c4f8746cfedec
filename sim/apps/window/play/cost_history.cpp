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

FrameBar bar_of(const Frame& frame, const FrameSummary& summary) {
    // A run that seeks to the bar must have seen the frame end, or the next step would end at once.
    FrameBar bar{frame.cost(), {}, frame.end + kNanosecond, frame.load(), summary.is_over_budget(frame)};
    std::ranges::transform(frame.watched, std::back_inserter(bar.watched), &WatchedCost::exclusive);
    return bar;
}

}  // namespace

CostHistory::CostHistory(Board& board, const std::function<void()>& frame_ended)
    : meter_(board, setup_for_window(board)) {
    subscription_ = meter_.on_frame([this, frame_ended](const Frame& frame) {
        if (source_ != meter_.source()) {
            source_ = meter_.source();
            frames_.clear();
        }
        frames_.push_back(frame);
        if (frames_.size() > CostView::kMostBars) {
            frames_.pop_front();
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
                  .frames_late = summary.late,
                  .rate = summary.rate};
    for (const Frame& frame : frames_) {
        view.bars.push_back(bar_of(frame, summary));
    }
    // A hang must show while it lasts.
    if (const std::optional<Frame> frame = meter_.frame_under_way(); frame && frame->is_late()) {
        view.bars.push_back(bar_of(*frame, summary));
        view.bars.back().end = frame->end;
    }
    const FrameBar last = view.bars.empty() ? FrameBar() : view.bars.back();
    view.last_load = last.load;
    view.frame = {"frame", summary.count, last.cost, summary.max};
    for (const CallStats& stats : meter_.calls().stats()) {
        view.functions.push_back({stats.name, stats.durations.count(), stats.last, stats.durations.max()});
    }
    return view;
}

}  // namespace boardless::gui

#include "sim/apps/window/board_views.hpp"

#include <fmt/core.h>
#include <algorithm>
#include "sim/apps/window/play/playback.hpp"
#include "sim/program/optimisation_level.hpp"
#include "sim/support/names.hpp"

namespace boardless::gui {
namespace {

std::vector<DisplayView> display_views(Board& board, bool touch_screen) {
    std::vector<DisplayView> views;
    for (const auto& part : board.parts()) {
        if (const Display* display = part->display()) {
            views.push_back(
                {part->id() + " · " + to_upper(part->type()), display->technology(), display->picture_at(board.now())});
        }
    }
    if (touch_screen && !views.empty()) {
        const auto tft = std::ranges::find(views, Display::Technology::ColorTft, &DisplayView::technology);
        (tft == views.end() ? views.front() : *tft).takes_touch = true;
    }
    return views;
}

}  // namespace

void BoardViews::attach(Board& board) {
    controls.emplace(board.parts());
    microphone.emplace(board);
    costs.emplace(board, [this] { frame_ended(); });
    console_ = {};
    uarts_.clear();
    serial_watch_ = board.watch_serial([this](int uart, std::uint8_t byte, Time /*time*/) {
        uarts_.insert(uart);
        console_.put(byte);
    });
}

void BoardViews::detach() {
    inspector.reset();
    costs.reset();
    controls.reset();
}

void BoardViews::show(Board& board, Scene& scene) {
    scene.title = board.project().name;
    scene.subtitle =
        fmt::format("{}  ·  {:.4g} MIPS  ·  {}", board.device().name, board.clock().frequency().hertz() / 1e6,
                    board.project().binary.empty() ? fmt::format("-O{}", level_name(board.project().build.level))
                                                   : board.project().binary.filename().string());
    scene.time = board.now();
    scene.displays = display_views(board, controls->has_touch_screen());
    scene.gadgets = controls->views(board.now());
    scene.costs = costs->view();
    scene.console_title.clear();
    for (const int uart : uarts_) {
        scene.console_title += fmt::format("{}UART{}", scene.console_title.empty() ? "" : ", ", uart);
    }
    scene.console = console_.lines();
    scene.diagnostics = latest_diagnostics(board.log());
}

}  // namespace boardless::gui

#pragma once

#include <functional>
#include <optional>
#include <set>
#include "sim/apps/run/run_feature.hpp"
#include "sim/apps/window/play/console.hpp"
#include "sim/apps/window/play/controls.hpp"
#include "sim/apps/window/play/cost_history.hpp"
#include "sim/apps/window/play/inspector.hpp"
#include "sim/tools/sound/microphone.hpp"

namespace boardless::gui {

/// What the window keeps for each board that --watch makes.
class BoardViews : public RunFeature {
public:
    Probes probes() const override { return Probes::Calls; }
    void attach(Board& board) override;
    void detach() override;

    /// Fills in what a scene shows of the board itself.
    void show(Board& board, Scene& scene);

    std::function<void()> frame_ended = [] {};
    std::optional<Controls> controls;
    std::optional<CostHistory> costs;
    std::optional<Inspector> inspector;  ///< Made by whoever has the session.
    std::optional<Microphone> microphone;

private:
    Console console_;
    std::set<int> uarts_;
    Subscription serial_watch_;
};

}  // namespace boardless::gui

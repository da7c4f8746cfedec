#pragma once

#include <memory>
#include <vector>

#include "peripherals/core/part.hpp"
#include "sim/apps/window/scene.hpp"

namespace boardless::gui {

/// Shows some of a part's controls, or one of its readouts.
struct Gadget {
    Part* part = nullptr;
    GadgetView view;
    StickMove knob;  ///< Where the mouse holds an analog stick.
    double seconds_lit = 0;
    Time viewed_at = 0;

    /// Brings the view up to date. A lamp shows its mean brightness since the last call.
    void refresh(Time now);
};

/// The gadgets that the parts' controls and readouts call for, each stick and button with its keys.
std::vector<Gadget> make_gadgets(const std::vector<std::unique_ptr<Part>>& parts);

/// The value at that share of a control's range, rounded to its step or to about a hundredth of the range.
double value_at(const Control& control, double share);

}  // namespace boardless::gui

#pragma once

#include "peripherals/core/display.hpp"

namespace boardless::gui {

/// The dots of backlight that an LCD has around its picture.
int glass_border(Display::Technology technology);

/// The pixels per dot at which the picture fits. It is a whole number where dots have gaps, so that all look alike.
double dot_pitch(Display::Technology technology, const Picture& picture, double width, double height);

/// What the eye sees of a display, border included, at `pitch` pixels a dot.
Picture render_glass(Display::Technology technology, const Picture& picture, double pitch);

}  // namespace boardless::gui

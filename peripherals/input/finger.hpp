#pragma once

#include "peripherals/core/part.hpp"

namespace boardless {

/// The controls of a touch screen whose keys `width` and `height` give its size: `x` and `y` in pixels, and `pressed`.
struct Finger {
    Finger(Part& part, const PartSetup& setup, const std::function<void(Time)>& moved)
        : x(part.add_control(coordinate("x", Control::Kind::TouchX, setup.number("width")), moved)),
          y(part.add_control(coordinate("y", Control::Kind::TouchY, setup.number("height")), moved)),
          pressed(part.add_control({"pressed", Control::Kind::Touch}, moved)) {}

    const Control& x;
    const Control& y;
    const Control& pressed;

private:
    static Control coordinate(const char* name, Control::Kind kind, std::int64_t pixels) {
        return {.name = name, .kind = kind, .maximum = static_cast<double>(pixels - 1), .step = 1, .unit = "px"};
    }
};

}  // namespace boardless

#pragma once

// What a part tells the window, scenarios and other tools about itself, so that they need not know its type.

#include <string>

#include "peripherals/core/picture.hpp"

namespace boardless {

/// Something on a part that a person or its surroundings move.
struct Control {
    enum class Kind {
        Button,  ///< A switch on its own.
        Key,     ///< A switch of a keypad, in its `row`.
        // The switches of a stick.
        Up,
        Down,
        Left,
        Right,
        Fire,
        Touch,  ///< Closed while a finger is on a screen. The part also has a TouchX and a TouchY.
        // The axes of a stick, from -1 at the left and the top to 1.
        StickX,
        StickY,
        // The finger's place, in pixels.
        TouchX,
        TouchY,
        Slider,  ///< Any other quantity, such as a knob's position or what a sensor measures.
    };

    std::string name;
    Kind kind = Kind::Button;
    double minimum = 0;
    double maximum = 1;
    double step = 0;  ///< The smallest move that is worth making; 0 if there is none.
    std::string unit;
    double value = 0;
    int row = 0;

    /// Whether it is either 0 or 1.
    bool is_switch() const { return kind <= Kind::Touch; }
    /// Whether it goes back to 0 when it is let go.
    bool springs_back() const { return kind <= Kind::StickY; }
    bool is_on() const { return value >= 0.5; }
};

/// Something that a person can see or hear of a part, other than a picture.
struct Readout {
    enum class Kind {
        Number,  ///< A quantity in `unit`. With `minimum` below `maximum` it has a scale.
        Lamp,    ///< The seconds that it has been lit in all, whose growth gives its brightness under PWM.
        Tone,    ///< In hertz; 0 for silence.
    };

    std::string name;
    Kind kind = Kind::Number;
    double value = 0;
    double minimum = 0;
    double maximum = 0;
    std::string unit;
    Picture::Color color = 0;  ///< Of a lamp.
};

}  // namespace boardless

// A new kind of part is one line here.

#include "peripherals/display/ks0108.hpp"
#include "peripherals/display/led.hpp"
#include "peripherals/input/analog_joystick.hpp"
#include "peripherals/input/joystick.hpp"
#include "sim/board/board.hpp"

namespace boardless {

const std::vector<PartType>& part_types() {
    static const std::vector<PartType> types{
        ks0108_type(), led_type(), joystick_type(), button_type(), analog_joystick_type(),
    };
    return types;
}

}  // namespace boardless

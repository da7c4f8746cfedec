// A new kind of part is one line here.

#include "peripherals/display/ks0108.hpp"
#include "peripherals/display/led.hpp"
#include "peripherals/display/max7219.hpp"
#include "peripherals/display/tft.hpp"
#include "peripherals/input/analog_joystick.hpp"
#include "peripherals/input/joystick.hpp"
#include "peripherals/input/xpt2046.hpp"
#include "sim/board/board.hpp"

namespace boardless {

const std::vector<PartType>& part_types() {
    static const std::vector<PartType> types{
        ks0108_type(),   st7735_type(), ili9341_type(),         max7219_type(), led_type(),
        joystick_type(), button_type(), analog_joystick_type(), xpt2046_type(),
    };
    return types;
}

}  // namespace boardless

// A new kind of part is one line here.

#include "peripherals/display/ks0108.hpp"
#include "peripherals/display/led.hpp"
#include "peripherals/display/max7219.hpp"
#include "peripherals/display/modules/module_types.hpp"
#include "peripherals/expander/pcf8574.hpp"
#include "peripherals/input/analog_joystick.hpp"
#include "peripherals/input/joystick.hpp"
#include "peripherals/input/keypad.hpp"
#include "peripherals/input/potentiometer.hpp"
#include "peripherals/input/touch_panel.hpp"
#include "peripherals/input/xpt2046.hpp"
#include "peripherals/memory/eeprom_24xx.hpp"
#include "peripherals/rtl/twins.hpp"
#include "peripherals/sound/buzzer.hpp"
#include "sim/session/board/board.hpp"
#include "sim/session/verilog/verilog_part.hpp"

namespace boardless {
namespace {

std::vector<PartType> make_part_types(bool rtl) {
    const ContactMaker contact = rtl ? make_contact_twin : make_contact;
    return {
        ks0108_type(rtl ? make_ks0108_twin : make_ks0108_controller),
        hd44780_type(),
        st7032_type(),
        ssd1306_type(),
        sh1106_type(),
        st7565_type(),
        pcd8544_type(),
        st7920_type(),
        st7735_type(),
        st7789_type(),
        ili9341_type(),
        ssd1351_type(),
        max7219_type(),
        led_type(),
        joystick_type(contact),
        button_type(contact),
        analog_joystick_type(contact),
        keypad_type(),
        potentiometer_type(),
        xpt2046_type(),
        touch_panel_type(),
        pcf8574_type(),
        eeprom_24xx_type(),
        buzzer_type(),
        verilog_type(),
    };
}

}  // namespace

const std::vector<PartType>& part_types(bool rtl) {
    static const std::vector<PartType> models = make_part_types(false);
    static const std::vector<PartType> twins = make_part_types(true);
    return rtl ? twins : models;
}

}  // namespace boardless

#pragma once

#include <array>
#include "peripherals/display/modules/command_reader.hpp"

namespace boardless {

/// The settings and the progress of the SSD1306's continuous scroll. Follows its data sheet rev. 1.5, table 9-1.
struct OledScroll {
    /// Takes one of the commands 0x26, 0x27, 0x29 and 0x2A.
    void set_up(const CommandReader& command) {
        constexpr std::array kFrames{5, 64, 128, 256, 3, 4, 25, 2};
        goes_right = command.operand() == 0;
        first_page = command.parameter(1) & 7;
        frames_per_step = kFrames.at(command.parameter(2) & 7);
        last_page = command.parameter(3) & 7;
        rows_per_step = command.command() == 0x29 ? command.parameter(4) & 0x3F : 0;
    }

    void step_rows() { rows_moved = area_rows != 0 ? (rows_moved + rows_per_step) % area_rows : 0; }
    /// The row of the RAM that has moved into the place of `row`.
    int row_at(int row) const {
        const bool is_in_area = row >= fixed_rows && row < fixed_rows + area_rows;
        return is_in_area ? fixed_rows + (row - fixed_rows + rows_moved) % area_rows : row;
    }

    bool is_running = false;
    bool goes_right = true;
    int first_page = 0;
    int last_page = 0;
    int frames_per_step = 0;  ///< 0 until it has been set up.
    int rows_per_step = 0;
    // Set by command 0xA3.
    int fixed_rows = 0;
    int area_rows = 64;

    int rows_moved = 0;
};

}  // namespace boardless

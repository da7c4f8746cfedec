#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "peripherals/core/display.hpp"
#include "peripherals/core/noise.hpp"
#include "peripherals/core/picture.hpp"
#include "peripherals/display/modules/address_counter.hpp"

namespace boardless {

/// How one module differs from another.
struct TftPanel {
    enum class Chip { Ili9341, St7735, St7789 };
    Chip chip = Chip::Ili9341;
    int ram_width = 0;
    int ram_height = 0;
    int width = 0;  ///< Of the glass.
    int height = 0;
    int offset_x = 0;  ///< The column and row addresses of the glass's top left dot, when it is upright.
    int offset_y = 0;
    int span_x = 0;  ///< The extent that MX and MY mirror within.
    int span_y = 0;
    std::uint8_t upright = 0;  ///< The MADCTL that gives upright portrait in true colours.
    bool inverted = false;     ///< The glass shows true colours only with inversion on.
};

/// The commands and the RAM of an ILI9341, ST7735 or ST7789, without the pins.
class TftController {
public:
    static constexpr std::uint8_t kSoftReset = 0x01;
    static constexpr std::uint8_t kSleepOut = 0x11;

    TftController(const TftPanel& panel, Noise noise);

    void hardware_reset();
    void take_command(std::uint8_t command);
    void take_data(std::span<const std::uint8_t> bytes);

    /// Whether the last command has more bytes to send back.
    bool is_reading() const { return reading_ram_ || !reply_.empty(); }
    std::uint8_t next_reply();
    void stop_reading();

    Picture picture() const;
    Cell cell_at(int x, int y) const { return row_start(y) + ram_column(x); }
    /// The pixel that the last byte has completed, if any.
    Cell last_cell() const { return last_cell_; }
    std::string why_blank() const;
    std::string describe_state() const;
    std::string explain_command(std::uint8_t command) const;

private:
    /// All that a reset restores.
    struct Modes {
        bool awake = false;
        bool on = false;
        bool inverted = false;
        bool partial = false;
        bool scrolling = false;
        std::uint8_t pixel_format = 0x66;
        std::uint8_t scan_order = 0;
        int fixed_top = 0;
        int scroll_lines = 0;
        int scroll_start = 0;
    };

    void soft_reset();
    void take_parameter(std::uint8_t byte);
    void take_pixel_byte(std::uint8_t byte);
    void store(Picture::Color color);
    void begin_reply(std::vector<std::uint8_t> bytes);

    /// Nothing for an address outside the RAM.
    std::optional<std::size_t> ram_index(int column, int row) const;
    int scrolled_row(int line) const;
    // Where a row and a column of the glass lie in the RAM.
    int row_start(int y) const;
    int ram_column(int x) const;
    std::string describe_window_color() const;

    TftPanel panel_;
    std::vector<Picture::Color> ram_;
    Modes modes_;
    std::uint8_t madctl_ = 0;
    AddressCounter columns_;
    AddressCounter rows_;

    std::uint8_t command_ = 0;
    bool writing_ = false;
    bool reading_ram_ = false;
    unsigned byte_count_ = 0;  // Of the command's parameters, or of the pixel under way.
    std::uint64_t recent_bytes_ = 0;
    std::vector<std::uint8_t> reply_;
    std::size_t reply_skip_ = 0;
    std::uint64_t pixels_written_ = 0;
    Cell last_cell_ = kNoCell;
};

}  // namespace boardless

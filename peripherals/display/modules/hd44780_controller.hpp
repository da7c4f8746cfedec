#pragma once

#include <optional>
#include <string>
#include <vector>

#include "peripherals/core/display.hpp"
#include "peripherals/core/noise.hpp"
#include "peripherals/core/picture.hpp"
#include "peripherals/display/character_rom.hpp"

namespace boardless {

/// How a module's glass is wired to the controller's two lines of 40 characters.
struct CharacterGlass {
    int columns = 16;
    int rows = 2;
    bool is_split = false;  ///< One row whose right half is the second line, as on most 16x1 modules.
};

/// The instructions and memories of an HD44780, apart from its bus and its timing. Follows Hitachi's data sheet.
/// Not modelled: the 5x10 font, which is drawn as 5x8.
class Hd44780Controller {
public:
    /// As after the internal reset. `noise` fills the custom characters.
    Hd44780Controller(const CharacterGlass& glass, Noise noise);

    const CharacterGlass& glass() const { return glass_; }

    void command(std::uint8_t byte);
    void write(std::uint8_t byte);
    /// What a data read gives. It was fetched when the address last moved, so it is stale after a write.
    std::uint8_t data() const { return data_register_; }
    void finish_data_read();
    std::uint8_t address() const { return address_; }
    bool has_eight_bit_bus() const { return eight_bits_; }

    /// Clear and Home take much longer than the rest.
    static bool is_slow(std::uint8_t command) { return command != 0 && command < 0x04; }
    static std::string explain(std::uint8_t command);

    /// Characters are one dot apart. A blinking cursor is drawn only with `blink_shows`.
    Picture picture(bool blink_shows) const;
    Cell cell_at_dot(int x, int y) const {
        return cell_at(x / (Glyph::kWidth + 1), y / (Glyph::kHeight + 1)).value_or(kNoCell);
    }
    /// What the last byte has written.
    Cell last_cell() const { return last_cell_; }
    std::vector<std::string> text() const;
    std::string describe_state() const;
    /// Why text that has been written cannot be seen; empty if some can, or if there is none.
    std::string why_hidden() const;

private:
    static constexpr int kCells = 80;
    static constexpr int kLineLength = 40;
    static constexpr std::uint8_t kSecondLine = 0x40;

    /// The cell of display memory that has this address, or that shows at this place.
    std::optional<int> cell_of(std::uint8_t address) const;
    std::optional<int> cell_at(int column, int row) const;
    Glyph glyph_in(int cell) const;
    void set_address(std::uint8_t address, bool of_custom);
    void step(int direction);
    void shift_display(int direction) { shift_ = (shift_ + kCells - direction) % kCells; }

    CharacterGlass glass_;
    std::array<std::uint8_t, kCells> cells_{};
    std::array<std::uint8_t, 64> custom_rows_{};
    std::uint8_t address_ = 0;
    std::uint8_t data_register_ = 0;
    Cell last_cell_ = kNoCell;
    int shift_ = 0;
    int direction_ = 1;
    bool addresses_custom_ = false;
    bool shifts_on_write_ = false;
    bool on_ = false;
    bool has_cursor_ = false;
    bool blinks_ = false;
    bool eight_bits_ = true;
    bool two_lines_ = false;
    bool has_had_text_ = false;
};

}  // namespace boardless

// Follows the Ilitek ILI9341 specification V1.02; the ST7735 and ST7789 take the same commands for all that is
// modelled. Not modelled: gamma, power and frame-rate settings, partial and idle mode, the tearing output, 12-bit
// pixels, and reads other than those below. Such commands are accepted and leave the picture alone.

#include "peripherals/display/modules/tft_controller.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>
#include <utility>
#include "peripherals/core/display.hpp"
#include "peripherals/display/modules/pixel_formats.hpp"

namespace boardless {
namespace {

enum Command : std::uint8_t {
    kNop = 0x00,
    kReadPowerMode = 0x0A,
    kReadMadctl = 0x0B,
    kReadPixelFormat = 0x0C,
    kSleepIn = 0x10,
    kPartialMode = 0x12,
    kNormalMode = 0x13,
    kInversionOff = 0x20,
    kInversionOn = 0x21,
    kDisplayOff = 0x28,
    kDisplayOn = 0x29,
    kColumnWindow = 0x2A,
    kRowWindow = 0x2B,
    kWriteRam = 0x2C,
    kReadRam = 0x2E,
    kScrollAreas = 0x33,
    kMadctl = 0x36,
    kScrollStart = 0x37,
    kPixelFormat = 0x3A,
    kContinueWrite = 0x3C,
    // Only the ILI9341 has these.
    kScanSetup = 0xB6,
    kReadId = 0xD3,
    kPickReplyByte = 0xD9,
};

constexpr std::pair<std::uint8_t, std::string_view> kCommandNames[]{
    {kNop, "no operation"},
    {TftController::kSoftReset, "soft reset"},
    {kReadPowerMode, "read power mode"},
    {kReadMadctl, "read MADCTL"},
    {kReadPixelFormat, "read pixel format"},
    {kSleepIn, "sleep in"},
    {TftController::kSleepOut, "sleep out"},
    {kPartialMode, "partial mode (not modelled)"},
    {kNormalMode, "normal mode"},
    {kInversionOff, "inversion off"},
    {kInversionOn, "inversion on"},
    {kDisplayOff, "display off"},
    {kDisplayOn, "display on"},
    {kColumnWindow, "column window"},
    {kRowWindow, "row window"},
    {kWriteRam, "write pixels"},
    {kReadRam, "read pixels"},
    {kScrollAreas, "scroll areas"},
    {kMadctl, "MADCTL"},
    {kScrollStart, "scroll start"},
    {kPixelFormat, "pixel format"},
    {kContinueWrite, "write more pixels"},
    {kScanSetup, "scan setup"},
    {kReadId, "read ID"},
    {kPickReplyByte, "pick reply byte"},
};

// MADCTL.
constexpr std::uint8_t kMirrorY = 0x80;
constexpr std::uint8_t kMirrorX = 0x40;
constexpr std::uint8_t kExchange = 0x20;
constexpr std::uint8_t kBgr = 0x08;
// The second parameter of kScanSetup.
constexpr std::uint8_t kReverseGates = 0x40;
constexpr std::uint8_t kReverseSources = 0x20;

constexpr Picture::Color kWhite = 0xFFFFFF;

bool has_command(const TftPanel& panel, std::uint8_t command) {
    if (command == kContinueWrite) {
        return panel.chip != TftPanel::Chip::St7735;
    }
    return command < kScanSetup || panel.chip == TftPanel::Chip::Ili9341;
}

bool is_16_bit(std::uint8_t pixel_format) {
    return (pixel_format & 7U) == 5;
}

/// RAM beyond the span follows on round the end, so that every cell keeps an address.
int mirror(int address, int span, int ram_size) {
    return span - 1 - address + (address < span ? 0 : ram_size);
}

}  // namespace

TftController::TftController(const TftPanel& panel, Noise noise)
    : panel_(panel), ram_(static_cast<std::size_t>(panel.ram_width) * panel.ram_height) {
    for (Picture::Color& cell : ram_) {
        cell = from_666(static_cast<std::uint32_t>(noise.next()));
    }
    hardware_reset();
}

void TftController::hardware_reset() {
    madctl_ = 0;
    modes_ = {};
    take_command(kSoftReset);
}

void TftController::soft_reset() {
    const bool exchanged = (madctl_ & kExchange) != 0;
    const std::uint8_t pixel_format = modes_.pixel_format;
    modes_ = {.scroll_lines = panel_.span_y};
    if (panel_.chip != TftPanel::Chip::Ili9341) {
        modes_.pixel_format = pixel_format;
    }
    columns_ = {.end = (exchanged ? panel_.span_y : panel_.span_x) - 1};
    rows_ = {.end = (exchanged ? panel_.span_x : panel_.span_y) - 1};
    reply_skip_ = 0;
}

void TftController::take_command(std::uint8_t command) {
    last_cell_ = kNoCell;
    command_ = has_command(panel_, command) ? command : std::uint8_t{kNop};
    writing_ = command_ == kWriteRam || command_ == kContinueWrite;
    byte_count_ = 0;
    stop_reading();
    switch (command_) {
        case kSoftReset:
            return soft_reset();
        case kSleepIn:
        case kSleepOut:
            modes_.awake = command_ == kSleepOut;
            return;
        case kPartialMode:
        case kNormalMode:
            modes_.partial = command_ == kPartialMode;
            modes_.scrolling = false;
            return;
        case kInversionOff:
        case kInversionOn:
            modes_.inverted = command_ == kInversionOn;
            return;
        case kDisplayOff:
        case kDisplayOn:
            modes_.on = command_ == kDisplayOn;
            return;
        case kReadRam:
            reading_ram_ = true;
            reply_ = {0};
            [[fallthrough]];
        case kWriteRam:
            columns_.at = columns_.start;
            rows_.at = rows_.start;
            return;
        case kReadPowerMode:
            return begin_reply({static_cast<std::uint8_t>((modes_.awake ? 0x90 : 0) | (modes_.partial ? 0x20 : 0x08) |
                                                          (modes_.on ? 0x04 : 0))});
        case kReadMadctl:
            return begin_reply({madctl_});
        case kReadPixelFormat:
            return begin_reply({modes_.pixel_format});
        case kReadId:
            return begin_reply({0x00, 0x00, 0x93, 0x41});
        default:
            return;
    }
}

void TftController::take_data(std::span<const std::uint8_t> bytes) {
    last_cell_ = kNoCell;
    // Most of a redraw is whole pixels of 16 bits.
    if (writing_ && is_16_bit(modes_.pixel_format)) {
        if (byte_count_ != 0 && !bytes.empty()) {
            take_pixel_byte(bytes.front());
            bytes = bytes.subspan(1);
        }
        for (; bytes.size() >= 2; bytes = bytes.subspan(2)) {
            store(from_565(bytes[0] << 8U | bytes[1]));
        }
    }
    for (const std::uint8_t byte : bytes) {
        writing_ ? take_pixel_byte(byte) : take_parameter(byte);
    }
}

void TftController::take_parameter(std::uint8_t byte) {
    recent_bytes_ = recent_bytes_ << 8U | byte;
    byte_count_ += byte_count_ < UINT8_MAX ? 1 : 0;
    const int word = static_cast<std::uint16_t>(recent_bytes_);
    const auto is = [&](Command command, unsigned parameter) {
        return command_ == command && byte_count_ == parameter;
    };
    if (is(kColumnWindow, 2) || is(kRowWindow, 2)) {
        (command_ == kColumnWindow ? columns_ : rows_).start = word;
    } else if (is(kColumnWindow, 4) || is(kRowWindow, 4)) {
        (command_ == kColumnWindow ? columns_ : rows_).end = word;
    } else if (is(kMadctl, 1)) {
        madctl_ = byte;
    } else if (is(kPixelFormat, 1)) {
        modes_.pixel_format = byte;
    } else if (is(kScrollAreas, 2)) {
        modes_.fixed_top = word;
    } else if (is(kScrollAreas, 4)) {
        modes_.scroll_lines = word;
    } else if (is(kScrollStart, 2)) {
        modes_.scroll_start = word;
        modes_.scrolling = true;
    } else if (is(kScanSetup, 2)) {
        modes_.scan_order = byte;
    } else if (is(kPickReplyByte, 1)) {
        reply_skip_ = byte & 0x0FU;
    }
}

inline void TftController::take_pixel_byte(std::uint8_t byte) {
    recent_bytes_ = recent_bytes_ << 8U | byte;
    const bool narrow = is_16_bit(modes_.pixel_format);
    if (++byte_count_ == (narrow ? 2 : 3)) {
        byte_count_ = 0;
        const auto bytes = static_cast<std::uint32_t>(recent_bytes_);
        store(narrow ? from_565(bytes) : from_666(bytes));
    }
}

inline void TftController::store(Picture::Color color) {
    if (const std::optional<std::size_t> index = ram_index(columns_.at, rows_.at)) {
        ram_[*index] = color;
        last_cell_ = static_cast<Cell>(*index);
    }
    ++pixels_written_;
    if (columns_.step()) {
        rows_.step();
    }
}

std::optional<std::size_t> TftController::ram_index(int column, int row) const {
    if ((madctl_ & kExchange) != 0) {
        std::swap(column, row);
    }
    if (column >= panel_.ram_width || row >= panel_.ram_height) {
        return std::nullopt;
    }
    const int x = (madctl_ & kMirrorX) != 0 ? mirror(column, panel_.span_x, panel_.ram_width) : column;
    const int y = (madctl_ & kMirrorY) != 0 ? mirror(row, panel_.span_y, panel_.ram_height) : row;
    return static_cast<std::size_t>(y) * panel_.ram_width + x;
}

void TftController::begin_reply(std::vector<std::uint8_t> bytes) {
    const std::size_t skipped = std::min(std::exchange(reply_skip_, 0), bytes.size() - 1);
    reply_.assign(bytes.begin() + static_cast<std::ptrdiff_t>(skipped), bytes.end());
}

std::uint8_t TftController::next_reply() {
    if (reply_.empty()) {
        const std::optional<std::size_t> index = ram_index(columns_.at, rows_.at);
        const Picture::Color color = index ? ram_[*index] & 0xFCFCFC : 0;
        reply_ = {static_cast<std::uint8_t>(color >> 16), static_cast<std::uint8_t>(color >> 8),
                  static_cast<std::uint8_t>(color)};
        if (columns_.step()) {
            rows_.step();
        }
    }
    const std::uint8_t byte = reply_.front();
    reply_.erase(reply_.begin());
    return byte;
}

void TftController::stop_reading() {
    reading_ram_ = false;
    reply_.clear();
}

int TftController::scrolled_row(int line) const {
    const int top = modes_.fixed_top;
    const int lines = std::min(modes_.scroll_lines, panel_.ram_height - top);
    if (!modes_.scrolling || line < top || line >= top + lines) {
        return line;
    }
    return top + ((line - top + modes_.scroll_start - top) % lines + lines) % lines;
}

int TftController::row_start(int y) const {
    const bool is_mirrored = (panel_.upright & kMirrorY) != 0;
    const bool flips = is_mirrored != ((modes_.scan_order & kReverseGates) != 0);
    const int top = is_mirrored ? panel_.span_y - panel_.height - panel_.offset_y : panel_.offset_y;
    return scrolled_row(top + (flips ? panel_.height - 1 - y : y)) * panel_.ram_width;
}

int TftController::ram_column(int x) const {
    const bool is_mirrored = (panel_.upright & kMirrorX) != 0;
    const bool flips = is_mirrored != ((modes_.scan_order & kReverseSources) != 0);
    const int left = is_mirrored ? panel_.span_x - panel_.width - panel_.offset_x : panel_.offset_x;
    return left + (flips ? panel_.width - 1 - x : x);
}

Picture TftController::picture() const {
    Picture picture(panel_.width, panel_.height, kWhite);  // The backlight, through glass that is not driven.
    if (!modes_.awake || !modes_.on) {
        return picture;
    }
    const bool swapped = ((panel_.upright ^ madctl_) & kBgr) != 0;
    const Picture::Color inversion = modes_.inverted != panel_.inverted ? kWhite : 0;
    for (int y = 0; y < panel_.height; ++y) {
        const int row = row_start(y);
        for (int x = 0; x < panel_.width; ++x) {
            const Picture::Color color = ram_[row + ram_column(x)];
            picture.at(x, y) = (swapped ? swap_red_and_blue(color) : color) ^ inversion;
        }
    }
    return picture;
}

std::string TftController::why_blank() const {
    if (modes_.awake && modes_.on) {
        return pixels_written_ == 0 ? Display::kOnlyNoise : "";
    }
    return modes_.awake ? "it is switched off; send command 0x29" : "it is asleep; send command 0x11";
}

std::string TftController::describe_window_color() const {
    std::optional<Picture::Color> color;
    const int beyond = std::max(panel_.ram_width, panel_.ram_height);
    for (int row = rows_.start; row <= std::min(rows_.end, beyond); ++row) {
        for (int column = columns_.start; column <= std::min(columns_.end, beyond); ++column) {
            if (const std::optional<std::size_t> index = ram_index(column, row)) {
                if (color.value_or(ram_[*index]) != ram_[*index]) {
                    return "mixed";
                }
                color = ram_[*index];
            }
        }
    }
    if (!color) {
        return "none";
    }
    return is_16_bit(modes_.pixel_format) ? fmt::format("0x{:04X}", to_565(*color)) : fmt::format("0x{:06X}", *color);
}

std::string TftController::describe_state() const {
    const auto size = [](const AddressCounter& counter) { return std::max(0, counter.end - counter.start + 1); };
    return fmt::format(
        "sleep: {}\ndisplay: {}\ninversion: {}\nMADCTL: {:02X}\npixel format: {} bits\nscroll start: {}\n"
        "columns: {}-{}\nrows: {}-{}\nwindow: {} x {}\nwindow colour: {}\npixels written: {}\n",
        modes_.awake ? "out" : "in", modes_.on ? "on" : "off", modes_.inverted ? "on" : "off", madctl_,
        is_16_bit(modes_.pixel_format) ? 16 : 18, modes_.scroll_start, columns_.start, columns_.end, rows_.start,
        rows_.end, size(columns_), size(rows_), describe_window_color(), pixels_written_);
}

std::string TftController::explain_command(std::uint8_t command) const {
    for (const auto& [code, name] : kCommandNames) {
        if (code == command && has_command(panel_, command)) {
            return std::string(name);
        }
    }
    return "not modelled";
}

}  // namespace boardless

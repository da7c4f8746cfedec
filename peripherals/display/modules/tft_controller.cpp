// Follows the Ilitek ILI9341 specification V1.02; the ST7735 and ST7789 take the same commands for all that is
// modelled. Gamma, power, brightness and frame-rate settings are accepted, and leave the picture alone.

#include "peripherals/display/modules/tft_controller.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>
#include <utility>
#include "peripherals/display/modules/pixel_formats.hpp"

namespace boardless {
namespace {

enum Command : std::uint8_t {
    kSoftReset = 0x01,
    kReadPowerMode = 0x0A,
    kReadMadctl = 0x0B,
    kReadPixelFormat = 0x0C,
    kSleepIn = 0x10,
    kSleepOut = 0x11,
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
    kIdleOff = 0x38,
    kIdleOn = 0x39,
    kPixelFormat = 0x3A,
    kContinueWrite = 0x3C,
    kScanSetup = 0xB6,
    kReadId = 0xD3,
    kPickReplyByte = 0xD9,
};

constexpr CommandSpec::Unmodelled kOtherRead{"a read of its identity, status or settings"};

// The commands of every redraw come first. A row counts only the parameters that matter here.
constexpr CommandSpec kSharedTftCommands[]{
    {0x2A, 0x2A, 4, "column window"},
    {0x2B, 0x2B, 4, "row window"},
    {0x2C, 0x2C, 0, "write pixels"},
    {0x00, 0x00, 0, "no operation"},
    {0x01, 0x01, 0, "soft reset"},
    {0x04, 0x04, 0, "read display ID", kOtherRead},
    {0x09, 0x09, 0, "read status", kOtherRead},
    {0x0A, 0x0A, 0, "read power mode"},
    {0x0B, 0x0B, 0, "read MADCTL"},
    {0x0C, 0x0C, 0, "read pixel format"},
    {0x0D, 0x0F, 0, "read a mode", kOtherRead},
    {0x10, 0x10, 0, "sleep in"},
    {0x11, 0x11, 0, "sleep out"},
    {0x12, 0x12, 0, "partial mode", {"partial mode"}},
    {0x13, 0x13, 0, "normal mode"},
    {0x20, 0x20, 0, "inversion off"},
    {0x21, 0x21, 0, "inversion on"},
    {0x26, 0x26, 0, "gamma curve"},
    {0x28, 0x28, 0, "display off"},
    {0x29, 0x29, 0, "display on"},
    {0x2D, 0x2D, 0, "colour table", {.feature = "a colour table", .severity = Severity::Note}},
    {0x2E, 0x2E, 0, "read pixels"},
    {0x30, 0x30, 0, "partial area"},
    {0x33, 0x33, 6, "scroll areas"},
    {0x34, 0x35, 0, "tearing output"},
    {0x36, 0x36, 1, "MADCTL"},
    {0x37, 0x37, 2, "scroll start"},
    {0x38, 0x38, 0, "idle mode off"},
    {0x39, 0x39, 0, "idle mode on"},
    {0xDA, 0xDC, 0, "read an ID byte", kOtherRead},
};

constexpr CommandSpec kSitronixCommands[]{
    {0x3A, 0x3A, 1, "pixel format"},
};

constexpr CommandSpec kAllButSt7735Commands[]{
    {0x3C, 0x3C, 0, "write more pixels"},
    {0x3E, 0x3E, 0, "read more pixels", {"a read that goes on where the last one ended"}},
    {0x44, 0x44, 0, "tearing line"},
    {0x45, 0x45, 0, "read scan line", kOtherRead},
    {0x51, 0x5F, 0, "brightness"},
};

constexpr CommandSpec kIli9341Commands[]{
    {0x3A, 0x3A, 1, "pixel format", {"12-bit pixels", has_field<0x07, 3>}},
    {0xB6,
     0xB6,
     2,
     "scan setup",
     {"interlaced gates or normally black glass", [](unsigned byte) { return (byte & 0x90) != 0x80; }}},
    {0xD3, 0xD3, 0, "read ID"},
    {0xD9, 0xD9, 1, "pick reply byte"},
    {0xF6, 0xF6, 1, "interface control", {"inverted MADCTL bits", has_any_of<0xE8>}},
};

constexpr CommandSpec kSt7789Commands[]{
    {0xB0, 0xB0, 2, "RAM control", {"pixels with their low byte first", has_any_of<0x08>}},
    {0xC0,
     0xC0,
     1,
     "LCM control",
     {"inverted MADCTL bits or colours", [](unsigned byte) { return ((byte ^ 0x2C) & 0x7B) != 0; }}},
    {0xE4, 0xE4, 3, "gate control", {"another order of the gates", has_any_of<0x05>}},
    {0xE7, 0xE7, 1, "second data line", {"a second data line", has_any_of<0x10>}},
};

std::vector<CommandSpec> commands_of(TftPanel::Chip chip) {
    std::vector<CommandSpec> commands;
    const auto add_if = [&](bool has_them, std::span<const CommandSpec> rows) {
        commands.insert(commands.end(), rows.begin(), has_them ? rows.end() : rows.begin());
    };
    add_if(true, kSharedTftCommands);
    add_if(chip != TftPanel::Chip::St7735, kAllButSt7735Commands);
    add_if(chip != TftPanel::Chip::Ili9341, kSitronixCommands);
    add_if(chip == TftPanel::Chip::Ili9341, kIli9341Commands);
    add_if(chip == TftPanel::Chip::St7789, kSt7789Commands);
    // Drivers send many of the maker's own commands that no data sheet lists.
    commands.push_back({0xB0, 0xFF, 0, "panel setting"});
    return commands;
}

// MADCTL.
constexpr std::uint8_t kMirrorY = 0x80;
constexpr std::uint8_t kMirrorX = 0x40;
constexpr std::uint8_t kExchange = 0x20;
constexpr std::uint8_t kBottomToTop = 0x10;
constexpr std::uint8_t kBgr = 0x08;
// The second parameter of kScanSetup.
constexpr std::uint8_t kReverseGates = 0x40;
constexpr std::uint8_t kReverseSources = 0x20;

constexpr Picture::Color kWhite = 0xFFFFFF;

bool is_16_bit(std::uint8_t pixel_format) {
    return (pixel_format & 7U) == 5;
}

/// RAM beyond the span follows on round the end, so that every cell keeps an address.
int mirror(int address, int span, int ram_size) {
    return span - 1 - address + (address < span ? 0 : ram_size);
}

}  // namespace

TftController::TftController(const TftPanel& panel, Noise noise)
    : panel_(panel),
      commands_(commands_of(panel.chip)),
      ram_(static_cast<std::size_t>(panel.ram_width) * panel.ram_height) {
    for (Picture::Color& cell : ram_) {
        cell = from_666(static_cast<std::uint32_t>(noise.next()));
    }
    reset();
}

void TftController::reset() {
    madctl_ = 0;
    modes_ = {};
    write(false, kSoftReset);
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

ByteEffect TftController::write(bool is_data, std::uint8_t byte) {
    return !is_data ? take_command(byte) : writing_ ? ByteEffect{take_pixel_byte(byte)} : take_parameter(byte);
}

ByteEffect TftController::take_command(std::uint8_t byte) {
    using enum ByteEffect::Kind;
    const ByteEffect::Kind kind = reader_.begin(commands_, byte).kind;
    execute(reader_.command());
    return {.kind = byte == kSoftReset  ? Reset
                    : byte == kSleepOut ? Wake
                                        : kind,
            .has_reply = reading_ram_ || !reply_.empty()};
}

[[gnu::always_inline]] inline void TftController::execute(unsigned command) {
    writing_ = command == kWriteRam || command == kContinueWrite;
    byte_count_ = 0;
    drop_reply();
    switch (command) {
        case kSoftReset:
            return soft_reset();
        case kSleepIn:
        case kSleepOut:
            modes_.awake = command == kSleepOut;
            return;
        case kPartialMode:
        case kNormalMode:
            modes_.partial = command == kPartialMode;
            modes_.scrolling = false;
            return;
        case kInversionOff:
        case kInversionOn:
            modes_.inverted = command == kInversionOn;
            return;
        case kDisplayOff:
        case kDisplayOn:
            modes_.on = command == kDisplayOn;
            return;
        case kIdleOff:
        case kIdleOn:
            modes_.idle = command == kIdleOn;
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
            return begin_reply({static_cast<std::uint8_t>((modes_.awake ? 0x90 : 0) | (modes_.idle ? 0x40 : 0) |
                                                          (modes_.partial ? 0x20 : 0x08) | (modes_.on ? 0x04 : 0))});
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

void TftController::fill_ram(std::span<const std::uint8_t> bytes) {
    // Most of a redraw is whole pixels of 16 bits.
    if (is_16_bit(modes_.pixel_format)) {
        if (byte_count_ != 0 && !bytes.empty()) {
            take_pixel_byte(bytes.front());
            bytes = bytes.subspan(1);
        }
        for (; bytes.size() >= 2; bytes = bytes.subspan(2)) {
            store(from_565(bytes[0] << 8U | bytes[1]));
        }
    }
    for (const std::uint8_t byte : bytes) {
        take_pixel_byte(byte);
    }
}

// A value counts as soon as it is complete, even if the command's other parameters never come.
ByteEffect TftController::take_parameter(std::uint8_t byte) {
    if (!reader_.wants_parameter()) {
        return {};
    }
    const ByteEffect effect = reader_.add_parameter(byte);
    recent_bytes_ = recent_bytes_ << 8U | byte;
    const int word = static_cast<std::uint16_t>(recent_bytes_);
    const unsigned command = reader_.command();
    const auto is = [&](Command wanted, unsigned parameter) {
        return command == wanted && reader_.parameter_count() == parameter;
    };
    if (is(kColumnWindow, 2) || is(kRowWindow, 2)) {
        (command == kColumnWindow ? columns_ : rows_).start = word;
    } else if (is(kColumnWindow, 4) || is(kRowWindow, 4)) {
        (command == kColumnWindow ? columns_ : rows_).end = word;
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
    return effect;
}

inline Cell TftController::take_pixel_byte(std::uint8_t byte) {
    recent_bytes_ = recent_bytes_ << 8U | byte;
    const bool narrow = is_16_bit(modes_.pixel_format);
    if (!narrow && pixel_bits() == 12) [[unlikely]] {
        return take_12_bit_byte();
    }
    if (++byte_count_ != (narrow ? 2 : 3)) {
        return kNoCell;
    }
    byte_count_ = 0;
    return store(narrow ? from_565(recent_bytes_) : from_666(recent_bytes_));
}

// Three bytes are two pixels.
Cell TftController::take_12_bit_byte() {
    byte_count_ = (byte_count_ + 1) % 3;
    return byte_count_ == 1 ? kNoCell : store(from_444(byte_count_ == 2 ? recent_bytes_ >> 4U : recent_bytes_));
}

int TftController::pixel_bits() const {
    if (is_16_bit(modes_.pixel_format)) {
        return 16;
    }
    return (modes_.pixel_format & 7U) == 3 && panel_.chip != TftPanel::Chip::Ili9341 ? 12 : 18;
}

inline Cell TftController::store(Picture::Color color) {
    const std::optional<std::size_t> index = ram_index(columns_.at, rows_.at);
    if (index) {
        ram_[*index] = color;
    }
    ++pixels_written_;
    columns_.step_into(rows_);
    return index ? static_cast<Cell>(*index) : kNoCell;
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

std::optional<std::uint8_t> TftController::next_reply() {
    if (reply_.empty() && !reading_ram_) {
        return std::nullopt;
    }
    if (reply_.empty()) {
        const std::optional<std::size_t> index = ram_index(columns_.at, rows_.at);
        const Picture::Color color = index ? ram_[*index] & 0xFCFCFC : 0;
        reply_ = {static_cast<std::uint8_t>(color >> 16), static_cast<std::uint8_t>(color >> 8),
                  static_cast<std::uint8_t>(color)};
        columns_.step_into(rows_);
    }
    const std::uint8_t byte = reply_.front();
    reply_.erase(reply_.begin());
    return byte;
}

void TftController::drop_reply() {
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
    // With ML set, the scroll's areas and its start count from the bottom of the RAM.
    const auto as_counted = [this](int row) {
        return (madctl_ & kBottomToTop) != 0 ? mirror(row, panel_.span_y, panel_.ram_height) : row;
    };
    return as_counted(scrolled_row(as_counted(top + (flips ? panel_.height - 1 - y : y)))) * panel_.ram_width;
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
            const Picture::Color stored = ram_[row + ram_column(x)];
            const Picture::Color color = modes_.idle ? (stored >> 7U & 0x010101) * 0xFF : stored;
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
        modes_.awake ? "out" : "in", modes_.on ? "on" : "off", modes_.inverted ? "on" : "off", madctl_, pixel_bits(),
        modes_.scroll_start, columns_.start, columns_.end, rows_.start, rows_.end, size(columns_), size(rows_),
        describe_window_color(), pixels_written_);
}

}  // namespace boardless

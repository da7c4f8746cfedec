// Sitronix's ST7565R, with its limits at 3.3 V. Not modelled: contrast, the row of icons and the 8080-style bus.

#include <fmt/core.h>
#include "peripherals/bus/parallel_target.hpp"
#include "peripherals/display/modules/display_module.hpp"
#include "peripherals/display/modules/module_types.hpp"
#include "peripherals/display/modules/paged_ram.hpp"

namespace boardless {
namespace {

constexpr CommandSpec kSt7565Commands[]{
    {0x00, 0x0F, 0, "column, low half"},
    {0x10, 0x1F, 0, "column, high half"},
    {0x20, 0x27, 0, "resistor ratio"},
    {0x28, 0x2F, 0, "power control"},
    {0x40, 0x7F, 0, "start line"},
    {0x81, 0x81, 1, "contrast"},
    {0xA0, 0xA1, 0, "segment direction"},
    {0xA2, 0xA3, 0, "bias"},
    {0xA4, 0xA5, 0, "all dots on"},
    {0xA6, 0xA7, 0, "inversion"},
    {0xAC, 0xAC, 0, "indicator off"},
    {0xAD, 0xAD, 1, "indicator on"},
    {0xAE, 0xAE, 0, "display off"},
    {0xAF, 0xAF, 0, "display on"},
    {0xB0, 0xBF, 0, "page"},
    {0xC0, 0xCF, 0, "scan direction"},
    {0xE0, 0xE0, 0, "read-modify-write"},
    {0xE2, 0xE2, 0, "reset"},
    {0xE3, 0xE3, 0, "no operation"},
    {0xEE, 0xEE, 0, "end"},
    {0xF8, 0xF8, 1, "booster ratio"},
    {0xFA, 0xFA, 1, "advanced control"},
};

class St7565Controller final : public ModuleController {
public:
    St7565Controller(const PartSetup& setup, Noise noise)
        : glass_{static_cast<int>(setup.number("height")), static_cast<int>(setup.number("offset_x")),
                 setup.flag("flip_x"), setup.flag("flip_y")},
          has_own_supply_(setup.flag("external_supply")),
          ram_(kSegments, 9, noise) {}

    void reset() override {
        modes_ = {};
        addresses_ = {};
        reader_ = {};
    }

    ByteEffect write(bool is_data, std::uint8_t byte) override {
        if (is_data) {
            const Cell cell = ram_.write(addresses_.column, addresses_.page, byte);
            step();
            return {.cell = cell};
        }
        const ByteEffect effect = reader_.take(kSt7565Commands, byte);
        if (reader_.is_complete()) {
            execute(reader_.operand());
        }
        return effect;
    }

    // A data read gives what the one before it fetched.
    std::uint8_t read(bool is_data) const override {
        return is_data ? fetched_ : (modes_.reverses_segments ? 0 : 0x40) | (modes_.on ? 0 : 0x20);
    }

    bool finish_data_read() override {
        fetched_ = ram_.read(addresses_.column, addresses_.page);
        if (!addresses_.modifying_from) {
            step();
        }
        return false;
    }

    Picture picture() const override {
        Picture picture(kWidth, glass_.height);
        for (int y = 0; modes_.on && has_voltage() && y < glass_.height; ++y) {
            for (int x = 0; x < kWidth; ++x) {
                if (modes_.all_on || ram_.dot(ram_column(x), ram_row(y)) != modes_.inverted) {
                    picture.at(x, y) = Picture::kDotOn;
                }
            }
        }
        return picture;
    }

    Cell cell_at(int x, int y) const override { return ram_.cell(ram_column(x), ram_row(y)); }

    std::string describe_state() const override {
        return fmt::format("display: {}\npower control: {:03b}\npage: {}\ncolumn: {}\nstart line: {}\ninversion: {}\n",
                           modes_.on ? "on" : "off", modes_.power, addresses_.page, addresses_.column,
                           addresses_.start_line, modes_.inverted ? "on" : "off");
    }

    std::string why_blank() const override {
        if (!modes_.on) {
            return "it is switched off; send command 0xAF";
        }
        if (!has_voltage()) {
            return "its power circuits are off; send command 0x2F, or set external_supply = true";
        }
        return ram_.was_written() || modes_.all_on ? "" : Display::kOnlyNoise;
    }

private:
    static constexpr int kSegments = 132;
    static constexpr int kWidth = 128;

    struct Glass {
        int height;
        int offset_x;
        bool flip_x;
        bool flip_y;
    };

    /// What only the reset pin restores.
    struct Modes {
        bool on = false;
        bool all_on = false;
        bool inverted = false;
        bool reverses_segments = false;
        int power = 0;
    };

    /// What the reset command restores too.
    struct Addresses {
        int column = 0;
        int page = 0;
        int start_line = 0;
        bool scans_backwards = false;
        std::optional<int> modifying_from;
    };

    int ram_column(int x) const {
        const int segment = x + glass_.offset_x;
        return modes_.reverses_segments != glass_.flip_x ? kSegments - 1 - segment : segment;
    }
    int ram_row(int y) const {
        return ((addresses_.scans_backwards != glass_.flip_y ? glass_.height - 1 - y : y) + addresses_.start_line) % 64;
    }
    bool has_voltage() const { return has_own_supply_ || (modes_.power & 1) != 0; }
    void step() { addresses_.column = std::min(addresses_.column + 1, kSegments - 1); }

    void execute(int operand) {
        switch (reader_.command()) {
            case 0x00:
                addresses_.column = (addresses_.column & 0xF0) | operand;
                break;
            case 0x10:
                addresses_.column = (addresses_.column & 0x0F) | operand << 4;
                break;
            case 0x28:
                modes_.power = operand;
                break;
            case 0x40:
                addresses_.start_line = operand;
                break;
            case 0xA0:
                modes_.reverses_segments = operand != 0;
                break;
            case 0xA4:
                modes_.all_on = operand != 0;
                break;
            case 0xA6:
                modes_.inverted = operand != 0;
                break;
            case 0xAE:
            case 0xAF:
                modes_.on = reader_.command() == 0xAF;
                break;
            case 0xB0:
                addresses_.page = operand;
                break;
            case 0xC0:
                addresses_.scans_backwards = operand >= 8;
                break;
            case 0xE0:
                addresses_.modifying_from = addresses_.column;
                break;
            case 0xE2:
                addresses_ = {};
                break;
            case 0xEE:
                addresses_.column = std::exchange(addresses_.modifying_from, std::nullopt).value_or(addresses_.column);
                break;
            default:
                break;
        }
    }

    Glass glass_;
    bool has_own_supply_;
    PagedRam ram_;
    Modes modes_;
    Addresses addresses_;
    std::uint8_t fetched_ = 0;
};

}  // namespace

PartType st7565_type() {
    static const ModuleSpec kSpec{
        .name = "st7565",
        .make_controller = controller_of<St7565Controller>,
        .settings = {SettingSpec::flag("flip_x", false), SettingSpec::flag("flip_y", false),
                     SettingSpec::integer("offset_x", 0, 0, 4), SettingSpec::integer("height", 64, 32, 64),
                     SettingSpec::flag("external_supply", false)},
        .spi = four_wire_rules({{{"tSCYC", 50 * kNanosecond},
                                 {"tSHW", 25 * kNanosecond},
                                 {"tSLW", 25 * kNanosecond},
                                 {"tSDS", 20 * kNanosecond},
                                 {"tSDH", 10 * kNanosecond},
                                 {"tCSS", 20 * kNanosecond},
                                 {"tCSH", 40 * kNanosecond}}}),
        .parallel = ParallelTarget::rules({{{"tCYC6", 240 * kNanosecond},
                                            {"tEWH", 80 * kNanosecond},
                                            {"tEWL", 80 * kNanosecond},
                                            {"tAW6", 0 * kNanosecond},
                                            {"tAH6", 0 * kNanosecond},
                                            {"tDS6", 40 * kNanosecond},
                                            {"tDH6", 0 * kNanosecond},
                                            {"tACC6", 70 * kNanosecond},
                                            {}}},
                                          true),
        .read_hold = 5 * kNanosecond,
        .reset_pulse = kMicrosecond};
    return module_type(kSpec);
}

}  // namespace boardless

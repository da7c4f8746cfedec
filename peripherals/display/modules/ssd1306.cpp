// Solomon's SSD1306, and Sino Wealth's SH1106, which has 132 columns and only page addressing.
// Not modelled: brightness, and what the tables declare.

#include <fmt/core.h>
#include "peripherals/bus/i2c_target.hpp"
#include "peripherals/display/modules/address_counter.hpp"
#include "peripherals/display/modules/display_module.hpp"
#include "peripherals/display/modules/module_types.hpp"
#include "peripherals/display/modules/paged_ram.hpp"

namespace boardless {
namespace {

constexpr int kOledWidth = 128;
constexpr int kCommons = 64;

constexpr CommandSpec kSsd1306Commands[]{
    {0x20, 0x20, 1, "addressing mode"},
    {0x21, 0x21, 2, "column window"},
    {0x22, 0x22, 2, "page window"},
    {0x26, 0x27, 6, "scroll setup"},
    {0x29, 0x2A, 5, "scroll setup"},
    {0x2E, 0x2E, 0, "stop scrolling"},
    {0x2F, 0x2F, 0, "start scrolling", {"scrolling"}},
    {0x8D, 0x8D, 1, "charge pump"},
    {0xA3, 0xA3, 2, "scroll area"},
    {0x23, 0x23, 1, "fade", {"fading", has_any_of<0x20>}},
    {0xD6, 0xD6, 1, "zoom", {"zoom", has_any_of<0x01>}},
};

constexpr CommandSpec kSh1106Commands[]{
    {0x30, 0x33, 0, "pump voltage"},
    {0xAD, 0xAD, 1, "DC-DC converter"},
    {0xE0, 0xE0, 0, "read-modify-write"},
    {0xEE, 0xEE, 0, "end"},
};

constexpr CommandSpec kSharedOledCommands[]{
    {0x00, 0x0F, 0, "column, low half"},
    {0x10, 0x1F, 0, "column, high half"},
    {0x40, 0x7F, 0, "start line"},
    {0x81, 0x81, 1, "contrast"},
    {0xA0, 0xA1, 0, "segment remap"},
    {0xA4, 0xA5, 0, "all dots on"},
    {0xA6, 0xA7, 0, "inversion"},
    {0xA8, 0xA8, 1, "multiplex ratio"},
    {0xAE, 0xAE, 0, "display off"},
    {0xAF, 0xAF, 0, "display on"},
    {0xB0, 0xB7, 0, "page"},
    {0xC0, 0xCF, 0, "scan direction"},
    {0xD3, 0xD3, 1, "display offset"},
    {0xD5, 0xD5, 1, "clock"},
    {0xD9, 0xD9, 1, "precharge"},
    {0xDA, 0xDA, 1, "COM pins"},
    {0xDB, 0xDB, 1, "VCOMH level"},
    {0xE3, 0xE3, 0, "no operation"},
};

class OledController final : public ModuleController {
public:
    OledController(const PartSetup& setup, Noise noise)
        : is_sh1106_(setup.type == "sh1106"),
          height_(static_cast<int>(setup.number("height"))),
          has_own_supply_(setup.flag("external_supply")),
          ram_(is_sh1106_ ? 132 : kOledWidth, kCommons / 8, noise),
          commands_(std::begin(kSharedOledCommands), std::end(kSharedOledCommands)) {
        const auto own = is_sh1106_ ? std::span<const CommandSpec>(kSh1106Commands) : kSsd1306Commands;
        commands_.insert(commands_.end(), own.begin(), own.end());
        reset();
    }

    void reset() override {
        modes_ = {.is_pumping = is_sh1106_};
        reader_ = {};
    }

    ByteEffect write(bool is_data, std::uint8_t byte) override {
        if (is_data) {
            return {.cell = store(byte)};
        }
        const ByteEffect effect = reader_.take(commands_, byte);
        if (reader_.is_complete()) {
            execute(reader_.operand(), reader_.parameter());
        }
        return effect;
    }

    // Only the SH1106 gives its RAM on these buses. A data read gives what the one before it fetched.
    std::uint8_t read(bool is_data) const override { return is_data && is_sh1106_ ? fetched_ : modes_.on ? 0 : 0x40; }

    bool finish_data_read() override {
        if (is_sh1106_) {
            fetched_ = ram_.read(addressed_column(), modes_.pages.at);
            modes_.columns.at = std::min(modes_.columns.at + (modes_.modifying_from ? 0 : 1), ram_.columns());
        }
        return false;
    }

    Picture picture() const override {
        Picture picture(kOledWidth, height_);

        for (int row = 0; is_lit() && row < modes_.rows; ++row) {
            const int y = glass_row(row);
            for (int x = 0; y >= 0 && x < kOledWidth; ++x) {
                const bool is_set = ram_.dot(ram_column(x), ram_row(row));
                picture.at(x, y) = modes_.all_on || is_set != modes_.inverted ? Picture::kDotOn : Picture::kDotOff;
            }
        }
        return picture;
    }

    Cell cell_at(int x, int y) const override {
        for (int row = 0; row < modes_.rows; ++row) {
            if (glass_row(row) == y) {
                return ram_.cell(ram_column(x), ram_row(row));
            }
        }
        return kNoCell;
    }

    std::string describe_state() const override {
        constexpr std::array kModes{"horizontal", "vertical", "page", "page"};
        return fmt::format(
            "display: {}\ncharge pump: {}\naddressing: {}\npage: {}\ncolumn: {}\nstart line: {}\nrows: {}\ninversion: "
            "{}\ncontrast: {}\n",
            modes_.on ? "on" : "off", modes_.is_pumping ? "on" : "off", kModes.at(modes_.addressing), modes_.pages.at,
            modes_.columns.at, modes_.start_line, modes_.rows, modes_.inverted ? "on" : "off", modes_.contrast);
    }

    std::string why_blank() const override {
        if (!modes_.on) {
            return "it is switched off; send command 0xAF";
        }
        if (!is_lit()) {
            return fmt::format("its charge pump is off; send {}, or set external_supply = true",
                               is_sh1106_ ? "0xAD, 0x8B" : "0x8D, 0x14");
        }
        return ram_.was_written() || modes_.all_on ? "" : Display::kOnlyNoise;
    }

private:
    enum Addressing { kHorizontal, kVertical, kByPage };

    struct Modes {
        bool on = false;
        bool is_pumping = false;
        bool all_on = false;
        bool inverted = false;
        bool remaps_columns = false;
        bool scans_backwards = false;
        int addressing = kByPage;
        AddressCounter columns{0, kOledWidth - 1};
        AddressCounter pages{0, 7};
        int start_line = 0;
        int offset = 0;
        int rows = kCommons;
        int com_pins = 0x12;
        int contrast = 0x7F;
        std::optional<int> modifying_from;
    };

    int ram_column(int x) const { return (ram_.columns() + kOledWidth) / 2 - 1 - x; }
    int ram_row(int row) const { return (row + modes_.start_line) % kCommons; }
    bool is_lit() const { return modes_.on && (modes_.is_pumping || has_own_supply_); }

    /// Negative for a COM pin that is not wired. The tall glass takes its rows from the two halves in turn.
    int glass_row(int row) const {
        constexpr int kHalf = kCommons / 2;
        const int common = modes_.scans_backwards ? (modes_.rows - 1 - row + modes_.offset) % kCommons
                                                  : (row + kCommons - modes_.offset) % kCommons;
        const int in_order = (modes_.com_pins & 0x10) != 0 ? common / 2 + common % 2 * kHalf : common;
        const int pin = in_order ^ ((modes_.com_pins & 0x20) != 0 ? kHalf : 0);
        return height_ - 1 - (height_ > kHalf ? pin % kHalf * 2 + pin / kHalf : pin);
    }

    // The remap acts on what is written from then on.
    int addressed_column() const {
        return modes_.remaps_columns ? ram_.columns() - 1 - modes_.columns.at : modes_.columns.at;
    }

    Cell store(std::uint8_t byte) {
        AddressCounter& columns = modes_.columns;
        const Cell cell = ram_.write(addressed_column(), modes_.pages.at, byte);
        if (is_sh1106_) {
            columns.at = std::min(columns.at + 1, ram_.columns());
        } else if (modes_.addressing == kVertical) {
            if (modes_.pages.step()) {
                columns.step();
            }
        } else if (columns.step() && modes_.addressing == kHorizontal) {
            modes_.pages.step();
        }
        return cell;
    }

    void execute(int operand, int parameter) {
        switch (reader_.command()) {
            case 0x00:
                modes_.columns.at = (modes_.columns.at & 0xF0) | operand;
                break;
            case 0x10:
                modes_.columns.at = (modes_.columns.at & 0x0F) | (operand << 4 & (is_sh1106_ ? 0xF0 : 0x70));
                break;
            case 0x20:
                modes_.addressing = parameter & 3;
                break;
            case 0x21:
                modes_.columns = {parameter & 0x7F, reader_.parameter(1) & 0x7F, parameter & 0x7F};
                break;
            case 0x22:
                modes_.pages = {parameter & 7, reader_.parameter(1) & 7, parameter & 7};
                break;
            case 0x40:
                modes_.start_line = operand;
                break;
            case 0x81:
                modes_.contrast = parameter;
                break;
            case 0x8D:
                modes_.is_pumping = (parameter & 4) != 0;
                break;
            case 0xA0:
                modes_.remaps_columns = operand != 0;
                break;
            case 0xA4:
                modes_.all_on = operand != 0;
                break;
            case 0xA6:
                modes_.inverted = operand != 0;
                break;
            case 0xA8:
                modes_.rows = (parameter & 0x3F) >= 15 ? (parameter & 0x3F) + 1 : modes_.rows;
                break;
            case 0xAD:
                modes_.is_pumping = (parameter & 1) != 0;
                break;
            case 0xAE:
            case 0xAF:
                modes_.on = reader_.command() == 0xAF;
                break;
            case 0xB0:
                modes_.pages.at = operand;
                break;
            case 0xC0:
                modes_.scans_backwards = operand >= 8;
                break;
            case 0xD3:
                modes_.offset = parameter % kCommons;
                break;
            case 0xDA:
                modes_.com_pins = parameter;
                break;
            case 0xE0:
                modes_.modifying_from = modes_.columns.at;
                break;
            case 0xEE:
                modes_.columns.at = std::exchange(modes_.modifying_from, std::nullopt).value_or(modes_.columns.at);
                break;
            default:
                break;
        }
    }

    bool is_sh1106_;
    int height_;
    bool has_own_supply_;
    PagedRam ram_;
    std::vector<CommandSpec> commands_;
    Modes modes_;
    std::uint8_t fetched_ = 0;
};

ModuleSpec oled_spec(std::string name, const SpiTarget::Limits& limits, Time reset_pulse) {
    std::vector<SettingSpec> settings = I2cTarget::settings(0x3C);
    settings.insert(settings.end(), {SettingSpec::integer("height", kCommons, 16, kCommons),
                                     SettingSpec::flag("external_supply", false)});
    const std::span<const TimingRule> i2c = I2cTarget::rules(I2cTarget::Speed::Fast);
    return {.name = std::move(name),
            .technology = Display::Technology::MonochromeOled,
            .make_controller = controller_of<OledController>,
            .settings = std::move(settings),
            .i2c = {i2c.begin(), i2c.end()},
            .spi = four_wire_rules(limits),
            .reset_pulse = reset_pulse};
}

}  // namespace

PartType ssd1306_type() {
    static const ModuleSpec kSpec = oled_spec("ssd1306",
                                              {{{"tcycle", 100 * kNanosecond},
                                                {"tCLKH", 20 * kNanosecond},
                                                {"tCLKL", 20 * kNanosecond},
                                                {"tDSW", 15 * kNanosecond},
                                                {"tDHW", 15 * kNanosecond},
                                                {"tCSS", 20 * kNanosecond},
                                                {"tCSH", 10 * kNanosecond}}},
                                              3 * kMicrosecond);
    return module_type(kSpec);
}

PartType sh1106_type() {
    static const ModuleSpec kSpec = oled_spec("sh1106",
                                              {{{"tSCYC", 250 * kNanosecond},
                                                {"tSHW", 100 * kNanosecond},
                                                {"tSLW", 100 * kNanosecond},
                                                {"tSDS", 100 * kNanosecond},
                                                {"tSDH", 100 * kNanosecond},
                                                {"tCSS", 120 * kNanosecond},
                                                {"tCSH", 60 * kNanosecond}}},
                                              5 * kMicrosecond);
    return module_type(kSpec);
}

}  // namespace boardless

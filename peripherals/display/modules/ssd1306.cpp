// Solomon's SSD1306, and Sino Wealth's SH1106, which has 132 columns and only page addressing.
// Not modelled: brightness, and what the tables declare.

#include <fmt/core.h>
#include "peripherals/display/modules/display_module.hpp"
#include "peripherals/display/modules/module_types.hpp"
#include "peripherals/display/modules/paged_controller.hpp"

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
    {0xA8, 0xA8, 1, "multiplex ratio"}, {0xD3, 0xD3, 1, "display offset"}, {0xD5, 0xD5, 1, "clock"},
    {0xD9, 0xD9, 1, "precharge"},       {0xDA, 0xDA, 1, "COM pins"},       {0xDB, 0xDB, 1, "VCOMH level"},
};

class OledController final : public PagedController {
public:
    OledController(const PartSetup& setup, Noise noise)
        : PagedController({kOledWidth, static_cast<int>(setup.number("height"))},
                          {setup.type == "sh1106" ? 132 : kOledWidth, kCommons}, noise),
          is_sh1106_(setup.type == "sh1106"),
          has_own_supply_(setup.flag("external_supply")) {
        add_commands(kSharedOledCommands);
        add_commands(is_sh1106_ ? std::span<const CommandSpec>(kSh1106Commands) : kSsd1306Commands);
        reset();
    }

    void reset() override {
        PagedController::reset();
        modes_ = {.is_pumping = is_sh1106_};
    }

    // Only the SH1106 gives its RAM on these buses.
    std::uint8_t read(bool is_data) const override { return is_data && is_sh1106_ ? fetched_ : scan_.on ? 0 : 0x40; }
    bool finish_data_read() override { return is_sh1106_ && PagedController::finish_data_read(); }

    std::string describe_state() const override {
        constexpr std::array kModes{"horizontal", "vertical", "page", "page"};
        return fmt::format(
            "display: {}\ncharge pump: {}\naddressing: {}\npage: {}\ncolumn: {}\nstart line: {}\nrows: {}\ninversion: "
            "{}\ncontrast: {}\n",
            scan_.on ? "on" : "off", modes_.is_pumping ? "on" : "off", kModes.at(modes_.addressing), scan_.page.at,
            scan_.column.at, scan_.start_line, modes_.rows, scan_.inverted ? "on" : "off", modes_.contrast);
    }

private:
    enum Addressing { kHorizontal, kVertical, kByPage };

    struct Modes {
        bool is_pumping = false;
        int addressing = kByPage;
        int offset = 0;
        int rows = kCommons;
        int com_pins = 0x12;
        int contrast = 0x7F;
    };

    std::string why_dark() const override {
        if (!scan_.on || modes_.is_pumping || has_own_supply_) {
            return PagedController::why_dark();
        }
        return fmt::format("its charge pump is off; send {}, or set external_supply = true",
                           is_sh1106_ ? "0xAD, 0x8B" : "0x8D, 0x14");
    }

    int ram_column(int x) const override { return (ram_size_.width + kOledWidth) / 2 - 1 - x; }
    std::optional<int> ram_row(int y) const override {
        for (int row = 0; row < modes_.rows; ++row) {
            if (glass_row(row) == y) {
                return (row + scan_.start_line) % kCommons;
            }
        }
        return std::nullopt;
    }

    /// Negative for a COM pin that is not wired. The tall glass takes its rows from the two halves in turn.
    int glass_row(int row) const {
        constexpr int kHalf = kCommons / 2;
        const int common = scan_.scans_backwards ? (modes_.rows - 1 - row + modes_.offset) % kCommons
                                                 : (row + kCommons - modes_.offset) % kCommons;
        const int in_order = (modes_.com_pins & 0x10) != 0 ? common / 2 + common % 2 * kHalf : common;
        const int pin = in_order ^ ((modes_.com_pins & 0x20) != 0 ? kHalf : 0);
        return glass_.height - 1 - (glass_.height > kHalf ? pin % kHalf * 2 + pin / kHalf : pin);
    }

    // The remap acts on what is written from then on.
    int addressed_column() const override {
        return scan_.reverses_segments ? ram_size_.width - 1 - scan_.column.at : scan_.column.at;
    }

    void step() override {
        if (is_sh1106_) {
            scan_.column.at = std::min(scan_.column.at + 1, ram_size_.width);
        } else if (modes_.addressing == kVertical) {
            scan_.page.step_into(scan_.column);
        } else if (scan_.column.step() && modes_.addressing == kHorizontal) {
            scan_.page.step();
        }
    }

    void execute() override {
        const int parameter = reader_.parameter();
        switch (reader_.command()) {
            case 0x20:
                modes_.addressing = parameter & 3;
                break;
            case 0x21:
                scan_.column = {parameter & 0x7F, reader_.parameter(1) & 0x7F, parameter & 0x7F};
                break;
            case 0x22:
                scan_.page = {parameter & 7, reader_.parameter(1) & 7, parameter & 7};
                break;
            case 0x81:
                modes_.contrast = parameter;
                break;
            case 0x8D:
                modes_.is_pumping = (parameter & 4) != 0;
                break;
            case 0xA8:
                modes_.rows = (parameter & 0x3F) >= 15 ? (parameter & 0x3F) + 1 : modes_.rows;
                break;
            case 0xAD:
                modes_.is_pumping = (parameter & 1) != 0;
                break;
            case 0xD3:
                modes_.offset = parameter % kCommons;
                break;
            case 0xDA:
                modes_.com_pins = parameter;
                break;
            default:
                PagedController::execute();
                scan_.column.at &= is_sh1106_ ? 0xFF : 0x7F;
        }
    }

    bool is_sh1106_;
    bool has_own_supply_;
    Modes modes_;
};

ModuleSpec oled_spec(std::string name, const SpiTarget::Limits& limits, Time reset_pulse) {
    return {.name = std::move(name),
            .technology = Display::Technology::MonochromeOled,
            .make_controller = controller_of<OledController>,
            .settings = {SettingSpec::integer("height", kCommons, 16, kCommons),
                         SettingSpec::flag("external_supply", false)},
            .i2c_address = 0x3C,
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

// Sitronix's ST7032i and ST7036i: an HD44780 with a second table of instructions for its power supply.
// Not modelled: contrast, icons and double height. Codes outside ASCII look as on the HD44780.

#include <fmt/core.h>
#include "peripherals/bus/i2c_target.hpp"
#include "peripherals/display/modules/display_module.hpp"
#include "peripherals/display/modules/hd44780_controller.hpp"
#include "peripherals/display/modules/module_types.hpp"

namespace boardless {
namespace {

class St7032Controller final : public ModuleController {
public:
    St7032Controller(const PartSetup& setup, Noise noise)
        : noise_(noise),
          base_({static_cast<int>(setup.number("columns")), static_cast<int>(setup.number("rows"))}, noise) {}

    void reset() override {
        base_ = Hd44780Controller(base_.glass(), noise_);
        is_extended_ = has_follower_ = addresses_icons_ = false;
    }

    Effect write(bool is_data, std::uint8_t byte) override {
        if (is_data) {
            if (!addresses_icons_) {
                base_.write(byte);
            }
            return {.cell = addresses_icons_ ? kNoCell : base_.last_cell()};
        }
        if (const unsigned group = byte >> 4U; is_extended_ && (group == 1 || (group >= 4 && group < 8))) {
            constexpr std::array kMeanings{"",         "bias and clock", "", "", "icon address", "power and contrast",
                                           "follower", "contrast"};
            addresses_icons_ |= group == 4;
            has_follower_ = group == 6 ? (byte & 8U) != 0 : has_follower_;
            return {.meaning = kMeanings.at(group)};
        }
        const bool is_function_set = byte >> 5U == 1;
        is_extended_ = is_function_set ? (byte & 3U) != 0 : is_extended_;
        addresses_icons_ = addresses_icons_ && byte >= 4 && byte < 0x40;
        base_.command(byte);
        if (is_function_set && (byte & 0x0CU) == 0x04) {
            return {Effect::Fate::NotModelled, "double height"};
        }
        meaning_ = Hd44780Controller::explain(byte);
        return {.meaning = meaning_, .is_slow = Hd44780Controller::is_slow(byte), .cell = base_.last_cell()};
    }

    Picture picture() const override { return shown().picture(false); }
    Cell cell_at(int x, int y) const override { return base_.cell_at_dot(x, y); }
    std::vector<std::string> text() const override { return shown().text(); }

    std::string describe_state() const override {
        return base_.describe_state() +
               fmt::format("instruction table: {}\nfollower: {}\n", is_extended_ ? 1 : 0, has_follower_ ? "on" : "off");
    }

    std::string why_blank() const override {
        return has_follower_ ? base_.why_hidden() : "its voltage follower is off; send 0x39, then 0x6C";
    }

private:
    Hd44780Controller shown() const { return has_follower_ ? base_ : Hd44780Controller(base_.glass(), noise_); }

    Noise noise_;
    Hd44780Controller base_;
    bool is_extended_ = false;
    bool has_follower_ = false;
    bool addresses_icons_ = false;
    std::string meaning_;
};

ModuleSpec st7032_spec() {
    std::vector<SettingSpec> settings = I2cTarget::settings(0x3E);
    settings.insert(settings.end(),
                    {SettingSpec::integer("columns", 16, 8, 20), SettingSpec::integer("rows", 2, 1, 2)});
    const std::span<const TimingRule> i2c = I2cTarget::rules(I2cTarget::Speed::Fast);
    return {.name = "st7032",
            .technology = Display::Technology::CharacterLcd,
            .make_controller = controller_of<St7032Controller>,
            .settings = std::move(settings),
            .i2c = {i2c.begin(), i2c.end()},
            .reset_pulse = 100 * kMicrosecond,
            .busy = 26'300 * kNanosecond,
            .busy_clear = 1080 * kMicrosecond,
            .busy_at_start = 40 * kMillisecond,
            .busy_in_practice = 20 * kMicrosecond};
}

}  // namespace

PartType st7032_type() {
    static const ModuleSpec kSpec = st7032_spec();
    return module_type(kSpec);
}

}  // namespace boardless

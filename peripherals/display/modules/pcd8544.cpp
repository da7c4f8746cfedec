// Philips's PCD8544. Not modelled: contrast, and what it does if it is never reset.

#include <fmt/core.h>
#include "peripherals/display/modules/address_counter.hpp"
#include "peripherals/display/modules/display_module.hpp"
#include "peripherals/display/modules/module_types.hpp"
#include "peripherals/display/modules/paged_ram.hpp"

namespace boardless {
namespace {

constexpr CommandSpec kPcd8544Commands[]{
    {0x00, 0x00, 0, "no operation"}, {0x08, 0x0F, 0, "display mode"}, {0x20, 0x27, 0, "function set"},
    {0x40, 0x47, 0, "page"},         {0x80, 0xFF, 0, "column"},
};

constexpr CommandSpec kPcd8544ExtendedCommands[]{
    {0x00, 0x00, 0, "no operation"}, {0x04, 0x07, 0, "temperature coefficient"}, {0x10, 0x17, 0, "bias"},
    {0x20, 0x27, 0, "function set"}, {0x80, 0xFF, 0, "operating voltage"},
};

class Pcd8544Controller final : public ModuleController {
public:
    Pcd8544Controller(const PartSetup& /*setup*/, Noise noise) : ram_(kWidth, kHeight / 8, noise) {}

    void reset() override { modes_ = {}; }

    ByteEffect write(bool is_data, std::uint8_t byte) override {
        if (is_data) {
            const Cell cell = ram_.write(modes_.columns.at, modes_.pages.at, byte);
            if ((modes_.is_vertical ? modes_.pages : modes_.columns).step()) {
                (modes_.is_vertical ? modes_.columns : modes_.pages).step();
            }
            return {.cell = cell};
        }
        const ByteEffect effect = reader_.begin(modes_.is_extended ? kPcd8544ExtendedCommands : kPcd8544Commands, byte);
        switch (reader_.command()) {
            case 0x08:
                modes_.look = static_cast<Look>(byte & 5);
                break;
            case 0x20:
                modes_.is_powered_down = (byte & 4) != 0;
                modes_.is_vertical = (byte & 2) != 0;
                modes_.is_extended = (byte & 1) != 0;
                break;
            case 0x40:
                modes_.pages.at = reader_.operand();
                break;
            case 0x80:
                (modes_.is_extended ? modes_.voltage : modes_.columns.at) = reader_.operand();
                break;
            default:
                break;
        }
        return effect;
    }

    Picture picture() const override {
        Picture picture(kWidth, kHeight);
        for (int y = 0; why_dark().empty() && y < kHeight; ++y) {
            for (int x = 0; x < kWidth; ++x) {
                if (modes_.look == Look::AllOn || ram_.dot(x, y) != (modes_.look == Look::Inverse)) {
                    picture.at(x, y) = Picture::kDotOn;
                }
            }
        }
        return picture;
    }

    Cell cell_at(int x, int y) const override { return ram_.cell(x, y); }

    std::string describe_state() const override {
        return fmt::format("display: {}\ninstruction set: {}\naddressing: {}\npage: {}\ncolumn: {}\nVop: {}\n",
                           why_dark().empty() ? "on" : "off", modes_.is_extended ? "extended" : "basic",
                           modes_.is_vertical ? "vertical" : "horizontal", modes_.pages.at, modes_.columns.at,
                           modes_.voltage);
    }

    std::string why_blank() const override {
        const bool is_noise = why_dark().empty() && !ram_.was_written() && modes_.look != Look::AllOn;
        return is_noise ? Display::kOnlyNoise : std::string(why_dark());
    }

private:
    static constexpr int kWidth = 84;
    static constexpr int kHeight = 48;

    enum class Look { Blank = 0, AllOn = 1, Normal = 4, Inverse = 5 };

    struct Modes {
        bool is_powered_down = true;
        bool is_vertical = false;
        bool is_extended = false;
        Look look = Look::Blank;
        int voltage = 0;
        AddressCounter columns{0, kWidth - 1};
        AddressCounter pages{0, kHeight / 8 - 1};
    };

    std::string_view why_dark() const {
        if (modes_.is_powered_down) {
            return "it is powered down; send command 0x20 or 0x21";
        }
        if (modes_.voltage == 0) {
            return "its operating voltage is 0; send 0x21, then 0x80 plus a contrast such as 0x3F";
        }
        return modes_.look == Look::Blank ? "its display mode is blank; send 0x20, then 0x0C" : "";
    }

    PagedRam ram_;
    Modes modes_;
};

}  // namespace

PartType pcd8544_type() {
    static const ModuleSpec kSpec{.name = "pcd8544",
                                  .make_controller = controller_of<Pcd8544Controller>,
                                  .spi = four_wire_rules({{{"Tcy", 250 * kNanosecond},
                                                           {"tWH1", 100 * kNanosecond},
                                                           {"tWL1", 100 * kNanosecond},
                                                           {"tsu4", 100 * kNanosecond},
                                                           {"th4", 100 * kNanosecond},
                                                           {"tsu2", 60 * kNanosecond},
                                                           {"th2", 100 * kNanosecond}}}),
                                  .reset_pulse = 100 * kNanosecond};
    return module_type(kSpec);
}

}  // namespace boardless

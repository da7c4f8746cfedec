#include "peripherals/display/ks0108.hpp"

#include <fmt/core.h>

#include "peripherals/display/ks0108_bus.hpp"

namespace boardless {
namespace {

std::string explain_command(Ks0108Command command) {
    switch (command.kind) {
        case Ks0108Command::Kind::Switch:
            return command.operand != 0 ? "display on" : "display off";
        case Ks0108Command::Kind::Column:
            return fmt::format("column {}", command.operand);
        case Ks0108Command::Kind::Page:
            return fmt::format("page {}", command.operand);
        case Ks0108Command::Kind::StartLine:
            return fmt::format("start line {}", command.operand);
        case Ks0108Command::Kind::Undefined:
            break;
    }
    return "undefined command";
}

std::string explain_status(unsigned status) {
    return fmt::format("{}, {}{}", (status & kKs0108Busy) != 0 ? "busy" : "ready",
                       (status & kKs0108Off) != 0 ? "off" : "on", (status & kKs0108InReset) != 0 ? ", in reset" : "");
}

void draw(const Ks0108State& state, int left, Picture& picture) {
    for (int row = 0; state.on && row < Ks0108State::kRows; ++row) {
        const int line = (row + state.start_line) % Ks0108State::kRows;
        for (int column = 0; column < Ks0108State::kColumns; ++column) {
            if ((state.ram[line / 8 * Ks0108State::kColumns + column] >> line % 8 & 1) != 0) {
                picture.at(left + column, row) = Picture::kDotOn;
            }
        }
    }
}

class Ks0108 final : public Part, public Display {
public:
    Ks0108(const PartSetup& setup, Bench& bench, const Ks0108ControllerMaker& make_controller)
        : Part(setup.id, setup.type), bus_(setup, bench, make_controller, bus_watchers()) {}

    Display* display() override { return this; }
    std::vector<TimingMargin> timing_margins() const override { return bus_.margins(); }
    Technology technology() const override { return Technology::MonochromeLcd; }
    Time last_write() const override { return bus_.last_write(); }

    Picture picture() const override {
        Picture picture(bus_.chip_count() * Ks0108State::kColumns, Ks0108State::kRows);
        for (int chip = 0; chip < bus_.chip_count(); ++chip) {
            draw(bus_.state(chip), chip * Ks0108State::kColumns, picture);
        }
        return picture;
    }

    std::string why_blank() const override { return bus_.why_blank(); }

    std::string describe_state() const override {
        std::string text;
        for (int chip = 0; chip < bus_.chip_count(); ++chip) {
            const Ks0108State state = bus_.state(chip);
            text += fmt::format(
                "chip {0} display: {1}\nchip {0} page: {2}\nchip {0} column: {3}\nchip {0} start line: {4}\n", chip + 1,
                state.on ? "on" : "off", state.page, state.column, state.start_line);
        }
        return text;
    }

    std::string explain(const BusTransfer& transfer) const override {
        if (transfer.kind == BusTransfer::Kind::Command) {
            return explain_command(Ks0108Command(static_cast<std::uint8_t>(transfer.value)));
        }
        return transfer.kind == BusTransfer::Kind::StatusRead ? explain_status(transfer.value) : "";
    }

private:
    Ks0108Bus bus_;
};

std::optional<std::string> find_select_fault(const PartSetup& setup) {
    if (setup.text("select") == "coded") {
        if (setup.has_pin("cs3")) {
            return "select = \"coded\" takes cs1 for 128 columns, or cs1 and cs2 for 192; remove cs3";
        }
    } else if (!setup.has_pin("cs2")) {
        return "pin 'cs2' is missing; wire it, or say select = \"coded\" if the module has one select line";
    }
    return std::nullopt;
}

}  // namespace

PartType ks0108_type(Ks0108ControllerMaker make_controller) {
    return {
        .name = "ks0108",
        .pins =
            {{"data", 8}, {"rs"}, {"rw"}, {"e"}, {"cs1"}, {"cs2", 1, false}, {"cs3", 1, false}, {"reset", 1, false}},
        .settings =
            with_limits({SettingSpec::choice("select", {"high", "low", "coded"}),
                         SettingSpec::flag("drop_when_busy", false), SettingSpec::duration("tDHR", 20 * kNanosecond)},
                        Ks0108Bus::rules()),
        .make = [make_controller = std::move(make_controller)](
                    const PartSetup& setup,
                    Bench& bench) { return std::make_unique<Ks0108>(setup, bench, make_controller); },
        .find_fault = find_select_fault};
}

}  // namespace boardless

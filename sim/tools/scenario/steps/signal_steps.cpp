// Steps that look at pins and talk to the UARTs.

#include <fmt/core.h>

#include <algorithm>

#include "peripherals/core/wiring.hpp"
#include "sim/support/names.hpp"
#include "sim/tools/scenario/steps/action.hpp"
#include "sim/tools/scenario/steps/stage.hpp"

namespace boardless {
namespace {

constexpr std::string_view kMcuId = "mcu";

int chosen_uart(const Fields& fields, Stage& stage) {
    return static_cast<int>(fields.integer("uart", 1, stage.uart_count(), SerialWatch::kAnyUart));
}

/// Text, or a list of byte values.
std::string bytes_of(const Fields& fields, std::string_view key) {
    if (fields.value(key).kind != Literal::Kind::List) {
        return fields.text(key);
    }
    const std::vector<std::int64_t> values = fields.integers(key, 0, UINT8_MAX);
    return {values.begin(), values.end()};
}

/// The part that "part-id" names. Null for the chip itself.
const PartSetup* pin_owner(const Fields& fields, const Project& project) {
    if (!fields.has("part-id")) {
        return nullptr;
    }
    const std::string& id = fields.text("part-id");
    std::vector<std::string> choices{std::string(kMcuId)};
    for (const PartSetup& part : project.parts) {
        if (part.id == id) {
            return &part;
        }
        choices.push_back(part.id);
    }
    if (id != kMcuId) {
        fields.reject("part-id", fmt::format("the board has no part '{}'{}", id, suggest_name(id, choices)));
    }
    return nullptr;
}

/// The names of the lines that a step means, lowest bit first.
std::vector<std::string> line_names(const Fields& fields, const Board& board) {
    const PartSetup* owner = pin_owner(fields, board.project());
    if (owner != nullptr && owner->pins.size() == 1 && !fields.has("pin")) {
        return owner->pins.begin()->second;
    }
    const std::string& pin = fields.text("pin");
    std::vector<std::string> choices;
    if (owner != nullptr) {
        for (const auto& [name, lines] : owner->pins) {
            if (to_lower(name) == to_lower(pin)) {
                return lines;
            }
            choices.push_back(name);
        }
    } else if (const PinInfo* found = board.device().find_pin(to_upper(pin))) {
        return {found->name};
    } else {
        choices = names_of(board.device().pins, &PinInfo::name);
    }
    fields.reject("pin", fmt::format("{} has no pin '{}'{}", owner != nullptr ? "part '" + owner->id + "'" : "the chip",
                                     pin, suggest_name(pin, choices)));
}

class PinCheck : public Wait {
public:
    PinCheck(const Fields& fields, Stage& stage, Patience patience) : Wait(fields, stage, kPollInterval, patience) {
        for (const std::string& name : line_names(fields, stage.board())) {
            pins_.push_back(stage.board().wiring().wire(name));
        }
        const std::string word = to_lower(fields.text("value"));
        if (word == "high" || word == "true" || word == "low" || word == "false") {
            wanted_ = word == "high" || word == "true" ? "1" : "0";
        } else if (word == "floating") {
            wanted_ = word;
        } else {
            wanted_ = std::to_string(fields.integer("value", 0, (std::int64_t{1} << pins_.size()) - 1));
        }
    }

private:
    std::string state() const {
        std::uint64_t value = 0;
        for (std::size_t bit = 0; bit < pins_.size(); ++bit) {
            if (pins_[bit].floats()) {
                return "floating";
            }
            if ((pins_[bit].net->conflicts() & pins_[bit].mask()) != 0) {
                return "driven both ways";
            }
            value |= static_cast<std::uint64_t>(pins_[bit].level()) << bit;
        }
        return std::to_string(value);
    }

    bool is_met() override { return state() == wanted_; }
    std::string shortfall() override {
        return fmt::format("{}{} is {}, expected {}", pins_.front().name(),
                           pins_.size() > 1 ? "-" + pins_.back().name() : "", state(), wanted_);
    }

    std::vector<Pin> pins_;
    std::string wanted_;
};

class WaitSerial : public Wait {
public:
    WaitSerial(const Fields& fields, Stage& stage)
        : Wait(fields, stage, kNever), uart_(chosen_uart(fields, stage)), text_(bytes_of(fields, "text")) {}

private:
    void start() override { stage_.serial().look_for(uart_, text_); }
    bool is_met() override { return !stage_.serial().is_looking(); }
    std::string shortfall() override {
        const std::string recent = stage_.serial().recent();
        return fmt::format("the firmware has not sent {:?}; {}", text_,
                           recent.empty() ? "it has sent nothing new" : fmt::format("it last sent {:?}", recent));
    }

    int uart_;
    std::string text_;
};

std::unique_ptr<Action> write_serial_step(const Fields& fields, Stage& stage) {
    const SerialInput input{chosen_uart(fields, stage), bytes_of(fields, "value")};
    return simple_action(stage, [&stage, input] {
        input.uart == SerialWatch::kAnyUart ? stage.send_serial(input.bytes) : stage.session().apply(input);
    });
}

}  // namespace

std::vector<StepKind> signal_steps() {
    using enum Wait::Patience;
    const std::vector<std::pair<std::string, std::string>> pin_names{{"name", "pin"}, {"expected", "value"}};
    return {
        {"expect-pin", {"pin", "part-id", "value"}, make_action<PinCheck, None>, Probes::None, pin_names},
        {"wait-pin",
         {"pin", "part-id", "value", "timeout"},
         make_action<PinCheck, UntilTimeout>,
         Probes::None,
         pin_names},
        {"wait-serial", {"text", "uart", "timeout"}, make_action<WaitSerial>, Probes::None, {{"value", "text"}}},
        {"write-serial", {"value", "uart"}, write_serial_step, Probes::None, {{"text", "value"}}},
    };
}

}  // namespace boardless

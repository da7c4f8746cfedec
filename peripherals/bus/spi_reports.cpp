#include <fmt/core.h>
#include "peripherals/bus/spi_target.hpp"
#include "peripherals/core/part.hpp"

namespace boardless {

std::vector<TimingRule> SpiTarget::rules(const Limits& limits) {
    constexpr std::string_view kSlower = "slow the clock down";
    constexpr std::string_view kMode = "change mosi only while sck is low (SPI mode 0 or 3: CKE = 1 with CKP = 0)";
    return add_rules(
        {}, limits,
        {
            {"a cycle of sck took", kSlower},
            {"sck was high for", kSlower},
            {"sck was low for", kSlower},
            {"before sck rose, mosi was steady for", kMode},
            {"after sck rose, mosi was held for", kMode},
            {"before sck rose, the part was selected for", "wait after selecting it"},
            {"after the last rise of sck, the part stayed selected for", "wait for the byte to finish (SPIRBF) first"},
        });
}

std::string SpiTarget::why_no_byte() const {
    if (has_lost_byte_ && !has_ever_taken_byte_) {
        return "its select cut every byte short; wait for each to finish";
    }
    if (has_ever_taken_byte_ || rises_unselected_ < 8) {
        return "";
    }
    return fmt::format("its clock ran only while {} ({}) was not {}; select it before each transfer",
                       ports_.select->basename(), ports_.select->pin().name(), ports_.select_level ? "high" : "low");
}

// One rise alone is a port being set up, or a clock that rests high.
void SpiTarget::report_cut_byte(Time time) {
    if (bit_count_ < 2 && !is_clocked_by_peripheral()) {
        return;
    }
    has_lost_byte_ = true;
    const auto describe = [this] {
        return fmt::format(
            "{}: {} ({}) ended the transfer after {} of a byte's 8 bits, so that byte is lost; wait for it to finish "
            "(SPIRBF) first",
            part_.id(), ports_.select->basename(), ports_.select->pin().name(), bit_count_);
    };
    part_.bench().findings.report(
        {.code = DiagnosticCode::LostData, .subject = part_.id(), .time = time, .describe = describe});
}

// A part that asks for a hold time reports this through that rule. One with no select also hears the bytes of others.
void SpiTarget::report_wrong_mode(Time time) const {
    const bool is_for_another = ports_.select == nullptr && clock_pin_.net->facts(clock_pin_.line).selected_parts > 0;
    if (checks_.required(kHold) != 0 || !is_clocked_by_peripheral() || is_for_another || (floating_ & kInput) != 0) {
        return;
    }
    const auto describe = [this] {
        return fmt::format(
            "{}: {} changes just as {} rises, so each bit is taken one clock late; the part needs SPI mode 0 (CKE = 1 "
            "with CKP = 0) or 3 (CKE = 0 with CKP = 1)",
            part_.id(), ports_.input.basename(), ports_.clock.basename());
    };
    part_.bench().findings.report(
        {.code = DiagnosticCode::BusTiming, .subject = part_.id() + ".mode", .time = time, .describe = describe});
}

void SpiTarget::check_between_bytes(int index, Time time) const {
    if (!selected_ || bit_count_ == 0 || !is_clocked_by_peripheral()) {
        return;
    }
    const auto describe = [&] {
        const PinPort& port = ports_.others.at(index).port;
        return fmt::format(
            "{}: {} ({}) changed after {} of a byte's 8 bits, and counts for that byte already; wait for it to finish "
            "(SPIRBF) first",
            part_.id(), port.basename(), port.pin().name(), bit_count_);
    };
    part_.bench().findings.report({.code = DiagnosticCode::LostData,
                                   .subject = part_.id() + ".dc",
                                   .time = time,
                                   .describe = std::cref(describe)});
}

void SpiTarget::report_shared_byte(Time time) const {
    const auto describe = [this] {
        return fmt::format(
            "{}: {} ({}) selects it while another part on the same clock is selected, so both take the same bytes; "
            "release each select after its transfer",
            part_.id(), ports_.select->basename(), ports_.select->pin().name());
    };
    part_.bench().findings.report({.code = DiagnosticCode::LostData,
                                   .subject = part_.id() + ".cs",
                                   .time = time,
                                   .describe = describe,
                                   .severity = Severity::Note});
}

}  // namespace boardless

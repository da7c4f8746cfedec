#include "peripherals/bus/spi_exchange.hpp"

#include <fmt/core.h>

#include <utility>

namespace boardless {

std::vector<TimingRule> SpiExchange::rules(const SpiTarget::Limits& limits, TimingLimit deselected) {
    return add_rules(SpiTarget::rules(limits), {&deselected, 1},
                     {{"between two transfers, cs was high for", "wait before selecting it again"}});
}

// The select is one of the other lines too, which is how its fall is heard.
SpiExchange::SpiExchange(const Part& part, const Ports& ports, TimingChecks& checks, SpiResponder& responder)
    : part_(part),
      clock_(ports.sck.pin()),
      checks_(checks),
      responder_(responder),
      target_(part, {ports.sck, ports.mosi, &ports.cs, &ports.miso, {{ports.cs, true}}}, checks, *this) {
    target_.want_bits(true);
    part.bench().wiring.watch_supply([this](Time /*time*/) {
        bits_ = 0;
        answer_.reset();
        deselected_at_ = kLongAgo;
    });
}

void SpiExchange::other_changed(int index, bool /*is_edge*/, Time time) {
    if (!target_.other_level(index) && !target_.other_floats(index)) {
        checks_.check(SpiTarget::kIntervals, time - deselected_at_, time);
        was_clock_high_ = clock_.level();
        clock_fell(time);
    }
}

void SpiExchange::take_bit(bool /*bit*/, Time /*time*/) {
    ++bits_;
}

void SpiExchange::take_byte(std::uint8_t byte, Time time) {
    responder_.receive(byte, bits_ / 8 - 1, time);
}

void SpiExchange::clock_fell(Time time) {
    if (bits_ % 8 == 0) {
        answer_ = responder_.answer(bits_ / 8, time);
    }
    target_.set_output(answer_ ? std::optional((*answer_ << bits_ % 8 & 0x80) != 0) : std::nullopt, time);
}

void SpiExchange::deselected(Time time) {
    const std::size_t bits = std::exchange(bits_, 0);
    // One rise alone is a port being set up.
    if ((bits > 1 && bits % 8 != 0) || clock_.net->facts(clock_.line).is_shifting) {
        report(Severity::Warning,
               fmt::format("cs ended the transfer after {} of a byte's 8 bits; wait for it to finish (SPIRBF) first",
                           bits % 8),
               time);
    }
    if (bits >= 8) {
        deselected_at_ = time;
        responder_.finish(bits / 8, bits % 8 == 0, time);
    }
}

void SpiExchange::conclude(Time time) const {
    if (const std::string reason = target_.why_no_byte(); !reason.empty()) {
        report(Severity::Note, "no byte has reached it: " + reason, time);
    }
}

void SpiExchange::report(Severity severity, const std::string& what, Time time) const {
    part_.bench().findings.report(
        {DiagnosticCode::LostData, part_.id(), time, [&] { return part_.id() + ": " + what; }, severity});
}

}  // namespace boardless

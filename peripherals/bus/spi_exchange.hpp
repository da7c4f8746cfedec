#pragma once

#include "peripherals/bus/spi_target.hpp"

namespace boardless {

/// What stands behind an SpiExchange.
class SpiResponder {
public:
    virtual ~SpiResponder() = default;

    /// `index` counts the bytes since the part was selected.
    virtual void receive(std::uint8_t byte, std::size_t index, Time time) = 0;
    /// The byte to send while that one comes in, if any. In SPI mode 0 it is also asked for after the last byte.
    virtual std::optional<std::uint8_t> answer(std::size_t index, Time time) = 0;
    /// The select has risen after `count` bytes. `is_whole` is false if it cut another short.
    virtual void finish(std::size_t /*count*/, bool /*is_whole*/, Time /*time*/) {}
};

/// An SpiTarget for a part that answers in whole bytes, on pins called cs, mosi, miso and sck.
class SpiExchange final : private SpiController {
public:
    struct Ports {
        PinPort cs{"cs"};
        PinPort mosi{"mosi"};
        PinPort miso{"miso"};
        PinPort sck{"sck"};
    };

    /// `deselected` is the least time between two transfers.
    static std::vector<TimingRule> rules(const SpiTarget::Limits& limits, TimingLimit deselected);

    /// Joins the nets, so it is made in end_of_elaboration().
    SpiExchange(const Part& part, const Ports& ports, TimingChecks& checks, SpiResponder& responder);

    /// For Part::conclude(): a note if the clock has run but no byte has reached the part.
    void conclude(Time time) const;
    /// When the part was last selected: true in SPI mode 3, and false in mode 0.
    bool was_clock_high() const { return was_clock_high_; }

private:
    void take_byte(std::uint8_t byte, Time time) override;
    void take_bit(bool bit, Time time) override;
    void clock_fell(Time time) override;
    void deselected(Time time) override;
    void other_changed(int index, bool is_edge, Time time) override;
    void report(Severity severity, const std::string& what, Time time) const;

    const Part& part_;
    Pin clock_;
    TimingChecks& checks_;
    SpiResponder& responder_;
    SpiTarget target_;
    std::size_t bits_ = 0;  // Since the part was selected.
    std::optional<std::uint8_t> answer_;
    bool was_clock_high_ = true;
    Time deselected_at_ = kLongAgo;
};

}  // namespace boardless

#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <systemc>
#include <utility>
#include <vector>

#include "peripherals/core/bus_state.hpp"
#include "peripherals/core/deferred_edges.hpp"
#include "peripherals/core/finding.hpp"
#include "peripherals/core/rare.hpp"
#include "peripherals/core/time.hpp"

namespace boardless {

class PortNet;
struct SerialWord;

/// One bit a line of a PortNet.
using LineMask = std::uint16_t;

/// Something that watches lines. Listeners are called in the order they joined.
class PinListener {
public:
    virtual ~PinListener() = default;

    /// The level of the `changed` lines moved, or they began or ceased to float.
    virtual void pins_changed(PortNet& net, LineMask changed, Time time) = 0;

    /// Whether take_word() can stand in for the edges of `word` on its clock and data lines.
    virtual bool takes_words(const SerialWord& /*word*/) const { return false; }
    /// Takes a finished word, and returns the bits that this listener put on `word.input`, if it drove that line.
    virtual std::optional<std::uint16_t> take_word(const SerialWord& /*word*/) { return std::nullopt; }

    /// Whether, if it takes no words, a word's edges may all reach it once the word has finished.
    virtual bool takes_late_edges() const { return false; }

    /// Whether more words like the one just taken could reach it late, as long as nothing else happens meanwhile: they
    /// would be taken with no answer and no finding.
    virtual bool takes_batches() const { return false; }
    /// Takes the bytes of such words, all but the last word. That one follows through take_word().
    virtual void take_batch(std::span<const std::uint8_t> /*bytes*/) {}
};

/// A driver whose output depends on when it is read, such as a busy flag. It needs no alarm for each change.
class LiveDriver {
public:
    virtual ~LiveDriver() = default;
    /// The firmware is about to read `lines`. Brings them up to date, and returns the time until which a second read
    /// would give and report the same: kNever if only a pin change can alter that.
    virtual Time lines_read(PortNet& net, LineMask lines, Time time) = 0;
    /// Whether the last that the firmware did with it was to ask it something.
    virtual bool has_answered() const { return false; }
};

/// What all the nets of a board share.
struct NetContext {
    FindingSink& findings;
    double supply_volts = 0;
    DeferredEdges deferred_edges;
};

/// Sixteen lines and all that is wired to them. A change passes the whole port and its time by direct call.
/// A line that floats keeps its last level; one in conflict reads low.
class PortNet : public sc_core::sc_prim_channel {
public:
    static constexpr int kLines = 16;
    static constexpr LineMask kAllLines = 0xFFFF;
    using DriverId = std::size_t;

    PortNet(const char* name, NetContext& context);

    const std::string& line_name(int line) const { return line_names_.at(line); }
    void name_line(int line, std::string name) { line_names_.at(line) = std::move(name); }

    /// What is known of a line, for messages and for `boardless detect`.
    struct LineFacts {
        std::string user;           ///< The first part's pin on it, such as "lcd's data0".
        bool is_parallel = false;   ///< That pin is one of a parallel bus.
        std::string why_undriven;   ///< With the remedy, if the chip keeps the firmware from driving it.
        bool is_shifting = false;   ///< One of the chip's serial masters is at work on it.
        int selected_parts = 0;     ///< Of the SPI parts that it clocks.
        bool is_converted = false;  ///< An ADC has sampled it.
    };
    LineFacts& facts(int line) { return facts_.at(line); }

    /// `part_on` may name the part of the owner that drives a line, for messages.
    DriverId add_driver(std::string owner, std::function<std::string(int line)> part_on = nullptr);
    /// Of `lines`, drives the `driven` ones to `levels` and lets go of the others. A listener may call this.
    void drive(DriverId driver, unsigned lines, unsigned driven, unsigned levels, Time time) {
        if (const std::uint32_t drive = pack(driven, levels); ((drive ^ drives_[driver]) & both_ways(lines)) != 0) {
            change(driver, both_ways(lines), drive, time);
        }
    }
    void drive(DriverId driver, LineMask driven, LineMask levels, Time time) {
        drive(driver, kAllLines, driven, levels, time);
    }
    /// The same for some lines that it drives already, and now drives the other way.
    void flip(DriverId driver, unsigned lines, Time time);
    /// Pulls the `pulled` lines up through resistors, and stops pulling the others.
    void pull_up(DriverId driver, LineMask pulled, Time time);
    /// The same towards ground. A line that is pulled both ways reads low.
    void pull_down(DriverId driver, LineMask pulled, Time time);
    /// Passes on levels from elsewhere, as a closed switch does. They overcome resistors, and give way to drivers.
    void relay(DriverId driver, LineMask high, LineMask low, Time time);
    /// Moves lines that `driver` drives without telling listeners: they have taken a SerialWord in place of the edges.
    void drive_silently(DriverId driver, LineMask lines, LineMask levels) {
        drives_[driver] ^= both_ways((driven_high(driver) ^ levels) & lines);
        state_.flip((state_.levels() ^ levels) & lines);
    }

    LineMask driven(DriverId driver) const { return drives_[driver] | drives_[driver] >> kLines; }
    LineMask driven_high(DriverId driver) const { return drives_[driver]; }
    /// The lines that drivers or resistors, but not relay(), hold at that level.
    LineMask driven_to(bool level) const;
    LineMask pulled_to(bool level) const;
    BusState state() const { return state_; }
    LineMask levels() const { return state_.levels(); }
    LineMask floating() const { return state_.floating(); }
    LineMask conflicts() const { return conflicts_; }

    /// The lines that the firmware has written while they were inputs.
    LineMask written_as_input() const { return written_as_input_; }
    void note_write_to_inputs(LineMask lines) { written_as_input_ |= lines; }

    /// Puts a voltage on a line, for an ADC to read. Without one, a line is at 0 V or the supply.
    void set_volts(int line, std::optional<double> volts) { volts_.at(line) = volts; }
    std::optional<double> analog_volts(int line) const { return volts_.at(line); }
    double volts(int line) const;

    struct Subscription {
        PinListener* listener;
        LineMask lines;
    };
    /// Joining again widens the listener's lines, so it hears of one change once.
    void listen(PinListener& listener, LineMask lines);
    void unlisten(PinListener& listener);
    const std::vector<Subscription>& subscriptions() const { return subscriptions_; }
    bool has_listener(LineMask lines) const { return (lines & listened_) != 0; }
    std::size_t count_listeners(LineMask lines) const;

    void add_live_driver(LiveDriver& driver, LineMask lines);
    /// Called before the firmware reads `lines`; see LiveDriver.
    Time prepare_read(LineMask lines, Time time) {
        return (lines & live_lines_) != 0 ? ask_live_drivers(lines, time) : kNever;
    }
    /// The lines of the live drivers that have answered.
    LineMask lines_with_answer() const;

private:
    struct Driver {
        std::string owner;
        std::function<std::string(int)> part_on;
        LineMask pulled_up = 0;
        LineMask pulled_down = 0;
        LineMask relayed_high = 0;
        LineMask relayed_low = 0;
    };

    static std::uint32_t pack(std::uint32_t driven, std::uint32_t levels) {
        return (driven & levels) | (driven & ~levels) << kLines;
    }
    static std::uint32_t both_ways(std::uint32_t lines) { return lines | lines << kLines; }
    void change(DriverId driver, std::uint32_t concerned, std::uint32_t drive, Time time);
    void follow_flip(unsigned lines, Time time);
    Time ask_live_drivers(LineMask lines, Time time);
    void resolve_pulls(Time time);
    [[gnu::noinline]] void resolve(Time time);
    void announce(unsigned lines, Time time);
    BOARDLESS_RARE void report_conflict(LineMask lines, Time time);

    BusState state_{0, kAllLines};
    // Whole words, because a processor stalls when it loads a word that it has just stored in halves.
    unsigned conflicts_ = 0;
    unsigned unannounced_ = 0;
    unsigned pulled_ = 0;
    unsigned pulled_high_ = 0;
    unsigned shared_ = 0;  // The lines that have several drivers, whether or not they agree.
    unsigned listened_ = 0;
    unsigned live_lines_ = 0;
    bool announcing_ = false;
    // For each driver, the lines it drives high, and above them those it drives low.
    std::vector<std::uint32_t> drives_;
    std::vector<Subscription> subscriptions_;
    LineMask written_as_input_ = 0;
    std::vector<std::pair<LiveDriver*, LineMask>> live_drivers_;
    std::vector<Driver> drivers_;
    std::array<std::string, kLines> line_names_;
    std::array<LineFacts, kLines> facts_;
    std::array<std::optional<double>, kLines> volts_;
    NetContext& context_;
};

}  // namespace boardless

#pragma once

#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include <array>
#include "peripherals/core/time.hpp"
#include "sim/support/files.hpp"

namespace boardless {

struct TimeWindow {
    Time from = 0;
    Time to = kNever;

    bool contains(Time time) const { return time >= from && time <= to; }
};

/// Writes a Value Change Dump. It holds one-bit wires and reals only, because a vector stops libsigrok's importer.
///
/// Changes stream to a scratch file, and finish() puts the header in front of them. So a caller can offer every
/// signal that it has, and the file declares only those that did something. Failures throw InputError.
class VcdWriter {
public:
    using Signal = std::size_t;

    /// `timescale` is a power of ten.
    VcdWriter(const std::filesystem::path& path, TimeWindow window, Time timescale);

    /// `idle` is '0', '1', 'z' or 'x'. A wire that is idle throughout the window is left out, unless `always`.
    Signal add_wire(std::string name, char idle, bool always = false);
    Signal add_real(std::string name);
    std::size_t signal_count() const { return traces_.size(); }
    void add_comment(const std::string& text) { comments_ += "$comment " + text + " $end\n"; }

    // A time that is earlier than the last counts as that one.
    void set_level(Signal wire, char level, Time time) {
        if (Trace& trace = traces_[wire]; time <= window_.to && trace.level != level) {
            note_change(wire, time);
            trace.level = level;
        }
    }
    void set_number(Signal real, double number, Time time);

    /// The file appears only now. If its name ends in .fst, it is in that format.
    void finish(Time end);

private:
    struct Trace {
        char level = 'r';  ///< 'r' for a real.
        char written_level = level;
        double number = 0;
        double written_number = 0;
        std::array<char, 7>
            code{};  ///< The identifier and a newline. Given at the first change, so that busy signals get short ones.
        std::uint8_t code_length = 0;
    };
    struct Declaration {
        std::string name;
        bool always = false;
        char idle = 'r';
        Trace first;  ///< At the start of the window.
    };

    void note_change(Signal signal, Time time) {
        if (time >= next_tick_at_) {
            start_tick(time);
        }
        changed_.push_back(signal);
    }

    void start_tick(Time time);
    void write_changes();
    void flush();
    void give_code(Trace& trace);
    std::string header();

    std::filesystem::path path_;
    std::fstream body_;
    TimeWindow window_;
    Time timescale_;
    std::uint64_t first_tick_;
    std::uint64_t tick_;
    Time next_tick_at_;
    std::vector<char> text_;
    std::size_t text_length_ = 0;
    std::string comments_;
    std::vector<Declaration> declarations_;
    std::vector<Trace> traces_;
    std::vector<Signal> changed_;
    std::size_t codes_given_ = 0;
};

}  // namespace boardless

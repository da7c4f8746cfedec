#pragma once

#include <map>
#include <string>
#include <vector>

#include <functional>
#include "peripherals/core/kernel.hpp"
#include "peripherals/core/part.hpp"
#include "peripherals/core/part_type.hpp"
#include "tests/harness/recorded_findings.hpp"

namespace boardless::test {

using Settings = std::map<std::string, SettingValue>;

inline SettingValue span_of(Time time) {
    return static_cast<std::int64_t>(time);
}

/// One part, with the test in the MCU's place. The ports are RB and RD, and all their lines float at first.
class PartBench {
public:
    using Pins = std::map<std::string, std::vector<std::string>>;

    PartBench(const PartType& type, Pins pins, const Settings& settings = {}, std::uint64_t seed = 1,
              const std::string& id = "part") {
        for (const char* port : {"RB", "RD"}) {
            PortNet& net = wiring.add_port(port, 0xFFFF);
            outputs_[&net].driver = net.add_driver("the MCU");
        }
        PartSetup setup = type.default_setup(id);
        setup.pins = pins_ = std::move(pins);
        for (const auto& [key, value] : settings) {
            setup.settings.at(key) = value;
        }
        Bench bench{kernel.timeline(), wiring, findings, seed};
        part = type.make(setup, bench);
        kernel.elaborate();
    }

    /// Sets pins of the part, by their names there, with one write for each port. kFloat lets go of one.
    static constexpr int kFloat = -1;
    void set(const std::map<std::string, int>& values) {
        for (const auto& [name, value] : values) {
            for (std::size_t bit = 0; bit < pins_.at(name).size(); ++bit) {
                const Pin line = pin(name, bit);
                Output& output = outputs_.at(line.net);
                output.driven = (output.driven & ~line.mask()) | (value == kFloat ? 0 : line.mask());
                output.levels = (output.levels & ~line.mask()) | ((value >> bit & 1) != 0 ? line.mask() : 0);
            }
        }
        for (const auto& net : wiring.nets()) {
            if (const auto output = outputs_.find(net.get()); output != outputs_.end()) {
                net->drive(output->second.driver, output->second.driven, output->second.levels, now);
            }
        }
    }

    /// As an SPI master does once its listeners have taken a word.
    void set_silently(const std::string& name, bool level) {
        const Pin line = pin(name);
        Output& output = outputs_.at(line.net);
        output.levels = (output.levels & ~line.mask()) | (level ? line.mask() : 0);
        line.net->drive_silently(output.driver, line.mask(), output.levels);
    }

    /// Reads as the firmware does, and keeps the promise that came with the value in `steady_until`.
    int get(const std::string& name) {
        int value = 0;
        steady_until = kNever;
        std::map<PortNet*, LineMask> lines;
        for (std::size_t bit = 0; bit < pins_.at(name).size(); ++bit) {
            lines[pin(name, bit).net] |= pin(name, bit).mask();
        }
        for (const auto& [net, mask] : lines) {
            steady_until = std::min(steady_until, net->prepare_read(mask, now));
        }
        for (std::size_t bit = 0; bit < pins_.at(name).size(); ++bit) {
            value |= pin(name, bit).level() ? 1 << bit : 0;
        }
        return value;
    }

    void wait(Time time) {
        now += time;
        if (kernel.timeline().next_due() <= now) {
            kernel.run_until(now);
        }
    }

    void power_cycle() {
        wiring.set_supply(false, now);
        wiring.set_supply(true, now);
    }

    bool has_pin(const std::string& name) const { return pins_.contains(name); }
    Pin pin(const std::string& name, std::size_t bit = 0) { return wiring.wire(pins_.at(name).at(bit)); }
    Picture picture() const { return part->display()->picture(); }
    std::string state() const { return part->display()->describe_state(); }
    void control(const std::string& name, double value) const { part->set_control(name, value, now); }

    /// Column by column.
    std::vector<std::pair<int, int>> dots() const {
        const Picture shown = picture();
        std::vector<std::pair<int, int>> dots;
        for (int x = 0; x < shown.width; ++x) {
            for (int y = 0; y < shown.height; ++y) {
                if (shown.at(x, y) == Picture::kDotOn) {
                    dots.emplace_back(x, y);
                }
            }
        }
        return dots;
    }
    /// Whether what `write` sends ends in the place of RAM which that dot shows.
    bool writes_dot(int x, int y, const std::function<void()>& write) const {
        Display& display = *part->display();
        Cell last = kNoCell;
        const Subscription watch =
            display.watch_bus([&](const BusTransfer& transfer) { last = display.cells_written(transfer).front(); });
        write();
        return last != kNoCell && last == display.cell_at(x, y);
    }
    std::vector<std::string> subjects() const {
        std::vector<std::string> subjects;
        for (const RecordedFindings::Entry& entry : findings.entries) {
            subjects.push_back(entry.code + " " + entry.subject);
        }
        return subjects;
    }
    std::map<std::string, Time> shortest_times() const {
        std::map<std::string, Time> times;
        for (const TimingMargin& margin : part->timing_margins()) {
            times[margin.rule] = margin.shortest;
        }
        return times;
    }

    Kernel kernel;
    RecordedFindings findings;
    Wiring wiring{findings, 3.3};
    std::unique_ptr<Part> part;
    Time now = 0;
    Time steady_until = kNever;

private:
    struct Output {
        PortNet::DriverId driver = 0;
        LineMask driven = 0;
        LineMask levels = 0;
    };

    Pins pins_;
    std::map<PortNet*, Output> outputs_;
};

/// An SPI master in mode 0 or 3. It sends edges, or whole words where every listener takes them.
struct SerialMaster {
    PartBench& bench;
    std::string clock;
    std::string output;
    std::string input;
    Time bit_time = 0;
    bool whole_words = false;
    bool idles_high = false;
    int words_taken = 0;

    unsigned exchange(unsigned data, int bits = 8) {
        const SerialWord word{.clock = bench.pin(clock),
                              .output = bench.pin(output),
                              .input = bench.has_pin(input) ? bench.pin(input) : Pin{},
                              .start = bench.now,
                              .bit_time = bit_time,
                              .bits = bits,
                              .data = static_cast<std::uint16_t>(data),
                              .clock_idles_high = idles_high};
        PinListener& part = *word.clock.net->subscriptions().front().listener;
        if (!whole_words || !part.takes_words(word)) {
            return send_edges(word);
        }
        ++words_taken;
        bench.wait(bits * bit_time);
        const unsigned resting = sample() * ((1U << bits) - 1);
        const unsigned answer = part.take_word(word).value_or(resting);
        bench.set_silently(output, (data & 1) != 0);
        return answer;
    }

private:
    unsigned sample() { return bench.has_pin(input) ? bench.get(input) : 0; }

    unsigned send_edges(const SerialWord& word) {
        unsigned answer = 0;
        for (int bit = word.bits - 1; bit >= 0; --bit) {
            bench.set({{clock, 0}, {output, word.data >> bit & 1}});
            bench.wait(bit_time / 2);
            answer = answer << 1 | sample();
            bench.set({{clock, 1}});
            bench.wait(bit_time - bit_time / 2);
        }
        bench.set({{clock, idles_high ? 1 : 0}});
        return answer;
    }
};

}  // namespace boardless::test

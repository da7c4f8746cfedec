#pragma once

#include "peripherals/display/ks0108.hpp"
#include "tests/peripherals/core/part_bench.hpp"

namespace boardless::test {

inline PartBench::Pins lcd_pins() {
    return {{"data", {"RD0", "RD1", "RD2", "RD3", "RD4", "RD5", "RD6", "RD7"}},
            {"rs", {"RD8"}},
            {"rw", {"RD9"}},
            {"e", {"RD10"}},
            {"cs1", {"RD11"}},
            {"cs2", {"RD12"}},
            {"reset", {"RD13"}}};
}

/// A KS0108 with a careful driver. The left chip is selected at first.
struct LcdBench : PartBench {
    static constexpr Time kStep = 500 * kNanosecond;
    static constexpr Time kBusyTime = 8 * kMicrosecond;

    explicit LcdBench(const Settings& settings = {}, Pins pins = lcd_pins(), std::uint64_t seed = 1)
        : PartBench(ks0108_type(), std::move(pins), settings, seed) {
        set({{"e", 0}, {"rs", 0}, {"rw", 0}});
        select(0b001);
        if (has_pin("reset")) {
            set({{"reset", 1}});
        }
        wait(kMillisecond);
    }

    /// The levels of cs1 (bit 0), cs2 and cs3.
    void select(int levels) {
        for (int line = 0; line < 3; ++line) {
            if (const std::string name = "cs" + std::to_string(line + 1); has_pin(name)) {
                set({{name, levels >> line & 1}});
            }
        }
    }

    /// Ends at the fall of E.
    void strobe(int rs, int byte) {
        set({{"rs", rs}, {"rw", 0}, {"data", byte}});
        wait(kStep);
        set({{"e", 1}});
        wait(kStep);
        set({{"e", 0}});
    }
    void command(int byte) {
        strobe(0, byte);
        wait(kBusyTime);
    }
    void data(int byte) {
        strobe(1, byte);
        wait(kBusyTime);
    }
    void go_to(int page, int column) {
        command(0xB8 + page);
        command(0x40 + column);
    }
    void clear() {
        command(0x3F);
        for (int page = 0; page < 8; ++page) {
            go_to(page, 0);
            for (int column = 0; column < 64; ++column) {
                data(0);
            }
        }
    }

    /// Ends at the rise of E.
    void begin_read(int rs) {
        set({{"rs", rs}, {"rw", 1}, {"data", kFloat}});
        wait(kStep);
        set({{"e", 1}});
    }
    int read(int rs) {
        begin_read(rs);
        wait(kStep);
        const int byte = get("data");
        set({{"e", 0}});
        wait(kBusyTime);
        return byte;
    }
};

}  // namespace boardless::test

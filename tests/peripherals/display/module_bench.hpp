#pragma once

#include <gmock/gmock.h>

#include "peripherals/display/modules/module_types.hpp"
#include "tests/peripherals/core/part_bench.hpp"

namespace boardless::test {

using Dots = std::vector<std::pair<int, int>>;

/// A display module on a four-wire serial bus.
struct ModuleBench : PartBench {
    SerialMaster spi{*this, "sck", "mosi", "miso", kMicrosecond};

    explicit ModuleBench(const PartType& type, const Settings& settings = {})
        : PartBench(type, {{"sck", {"RB0"}}, {"mosi", {"RB1"}}, {"cs", {"RB3"}}, {"dc", {"RD1"}}, {"reset", {"RD2"}}},
                    settings) {
        set({{"sck", 0}, {"mosi", 0}, {"cs", 0}, {"dc", 0}, {"reset", type.name == "pcd8544" ? 0 : 1}});
        wait(kMicrosecond);
        set({{"reset", 1}});
        wait(kMicrosecond);
    }

    void commands(const std::vector<int>& bytes) { send(false, bytes); }
    void data(const std::vector<int>& bytes) { send(true, bytes); }
    /// For a controller that takes a page as 0xB0 and a column as 0x00 and 0x10.
    void clear_pages(int columns) {
        for (int page = 0; page < 8; ++page) {
            commands({0xB0 + page, 0x00, 0x10});
            data(std::vector(columns, 0));
        }
        commands({0xB0, 0x00, 0x10});
    }
    std::string why_blank() const { return part->display()->why_blank(); }

private:
    void send(bool is_data, const std::vector<int>& bytes) {
        set({{"dc", is_data ? 1 : 0}});
        for (const int byte : bytes) {
            spi.exchange(byte);
        }
    }
};

}  // namespace boardless::test

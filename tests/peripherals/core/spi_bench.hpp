#pragma once

#include "tests/peripherals/core/part_bench.hpp"

namespace boardless::test {

/// A part on the pins cs, mosi, miso and sck, at 1 MHz.
struct SpiBench : PartBench {
    SerialMaster master{*this, "sck", "mosi", "miso", kMicrosecond};

    explicit SpiBench(const PartType& type, const Settings& settings = {}, bool idles_high = false)
        : PartBench(type, {{"cs", {"RB0"}}, {"mosi", {"RB1"}}, {"miso", {"RB2"}}, {"sck", {"RB3"}}}, settings) {
        master.idles_high = idles_high;
        set({{"cs", 1}, {"mosi", 0}, {"sck", idles_high ? 1 : 0}});
    }

    void select(bool is_selected) {
        wait(kMicrosecond);
        set({{"cs", is_selected ? 0 : 1}});
        wait(kMicrosecond);
    }
    /// Sends `bytes`, and then reads `count` more.
    std::vector<int> exchange(const std::vector<int>& bytes, int count = 0) {
        for (const int byte : bytes) {
            master.exchange(byte);
        }
        std::vector<int> answer;
        while (std::ssize(answer) < count) {
            answer.push_back(static_cast<int>(master.exchange(0xFF)));
        }
        return answer;
    }
    /// The same as one whole transfer.
    std::vector<int> transfer(const std::vector<int>& bytes, int count = 0) {
        select(true);
        std::vector<int> answer = exchange(bytes, count);
        select(false);
        return answer;
    }
};

}  // namespace boardless::test

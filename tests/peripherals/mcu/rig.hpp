#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <memory>
#include <string>
#include <tlm>
#include <utility>
#include <vector>

#include <map>
#include "peripherals/core/subscription.hpp"
#include "peripherals/device/device.hpp"
#include "peripherals/mcu/core_link.hpp"
#include "peripherals/mcu/memory/program_memory.hpp"
#include "peripherals/mcu/serial_status.hpp"
#include "peripherals/mcu/timers/timer_core.hpp"
#include "peripherals/registers/register_access.hpp"
#include "tests/harness/recorded_findings.hpp"

namespace boardless::test {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

/// One cycle of the default rig.
inline constexpr Time kTcy = 100 * kNanosecond;

struct RigSetup {
    /// By default an external 20 MHz clock, with clock switching allowed and no watchdog.
    std::uint16_t foscsel = 0x02;
    std::uint16_t fosc = 0x7C;
    std::uint16_t fwdt = 0x7F;
    std::uint64_t crystal_hertz = 20'000'000;
    bool shortcuts = true;
    TimerCoreFactory timer_core;
    std::string_view device = kDefaultDevice;
    /// As `#pragma config` has them. With any, the three words above start erased.
    std::map<std::string, std::string> pragmas;
};

/// That chip on its FRC with no watchdog, unless `pragmas` say otherwise.
RigSetup on_chip(std::string_view device, std::map<std::string, std::string> pragmas = {});

using Edge = std::pair<Time, bool>;
using Edges = std::vector<Edge>;

/// What an SPI slave in mode 0 or 3 has seen. It answers each byte with that byte's number plus 0xA0.
struct SlaveLog {
    std::vector<int> bytes;  ///< Plus 0x100 where its D/C pin was high at the last bit.
    int whole_words = 0;
    bool in_time_order = true;
};

/// A chip without a CPU. The test plays the CPU, and drives and watches pins. Only one may exist at a time.
/// A `name` is a register, or one of its fields as in "T1CON.TON".
class Rig {
public:
    explicit Rig(const RigSetup& setup = {});
    ~Rig();

    /// Goes on to that cycle or time. Accesses themselves take no time.
    Rig& at(Cycle cycle);
    Rig& after(Cycle cycles) { return at(cycle_ + cycles); }
    Rig& at_time(Time time);
    Cycle cycle() const { return cycle_; }
    Time time() const { return time_; }

    RegisterAccess access(bool is_write, std::uint16_t address, std::uint16_t mask, std::uint16_t value = 0);
    void write(const std::string& name, unsigned value);
    void write(const std::vector<std::pair<std::string, unsigned>>& writes);
    unsigned read(const std::string& name);
    Cycle steady_until(const std::string& name);
    /// Polls as the CPU does, skipping ahead, and returns the cycle at which `name` has that value; kNever if none.
    Cycle wait_for(const std::string& name, unsigned value = 1);
    /// Writes one byte of OSCCON after its two keys, a cycle apart.
    void unlock_and_write(bool high_byte, std::uint8_t value);
    /// Empty if it may change.
    std::string why_frozen(const std::string& name);

    /// The title of the model that has declared the register.
    std::string owner_of(std::uint16_t address) const;
    CoreLink& link();
    /// As an initiator that is no CPU.
    tlm::tlm_fw_transport_if<>& target();
    ProgramMemory& program_memory();
    /// Writes the `mask` bits of a word of extended data space that lies outside the chip.
    void write_external(std::uint32_t address, std::uint16_t mask, std::uint16_t value);
    Time next_alarm() const;
    void settle();

    void drive(const std::string& pin, bool level);
    /// Ends drive().
    void let_go(const std::string& pin);
    void set_volts(const std::string& pin, double volts);
    /// '0', '1' or 'z'.
    char level(const std::string& pin);
    /// The pin's changes of level from now on.
    const Edges& watch(const std::string& pin);
    const SlaveLog& add_slave(int spi, const std::string& dc_pin);
    void send_serial(int uart, const std::string& bytes);
    SerialStatus serial_status(int uart) const;

    RecordedFindings findings;
    std::vector<std::pair<Time, char>> serial_output;

private:
    struct Models;
    std::unique_ptr<Models> models_;
    Cycle cycle_ = 0;
    Time time_ = 0;
    Subscription serial_watch_;
};

}  // namespace boardless::test

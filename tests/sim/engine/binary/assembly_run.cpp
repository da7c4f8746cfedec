#include "tests/sim/engine/binary/assembly_run.hpp"

#include <gtest/gtest.h>

#include "peripherals/device/device_tables.hpp"
#include "tests/harness/pieces.hpp"

namespace boardless::test {
namespace {

/// Its counter lies clear of what the tests use.
std::string twice(const std::string& program, const std::string& after = "") {
    return "mov #2, w0; mov w0, 0x1FF0; again: mov #0x1800, w15; clr SR\n" + program +
           "\n mov #0x1FE0, w15; push SR; dec 0x1FF0; bra nz, again; halt\n" + after;
}

}  // namespace

const Device& classic_chip() {
    return *find_device(kDefaultDevice);
}

const Device& enhanced_chip() {
    static const Device kDevice = [] {
        Device device = classic_chip();
        device.core = read_core("enhanced-dsp");
        device.memory.extended_ram_end = 0x12000;
        for (RegisterInfo& info : device.registers) {
            if (info.name == "TBLPAG" || info.name == "PSVPAG") {
                info = {info.name == "TBLPAG" ? "DSRPAG" : "DSWPAG", info.address, 1};
            }
        }
        device.registers.push_back({"TBLPAG", 0x54, 0});
        return device;
    }();
    return kDevice;
}

AssemblyRun::AssemblyRun(LinkedFile file, const AssemblySetup& setup)
    : engine_(make_binary_engine(std::move(file), *setup.device, setup.probes)),
      wiring_(log_, setup.device->supply_volts),
      chip_("chip", {setup.device, engine_->program().config, 8'000'000, setup.shortcuts}, bench_),
      cpu_(engine_->make_cpu({chip_, kernel_.timeline(), log_, 1, setup.shortcuts})) {
    kernel_.elaborate();
}

AssemblyRun& AssemblyRun::run(Time duration) {
    kernel_.run_until(kernel_.now() + duration);
    return *this;
}

std::vector<std::string> AssemblyRun::codes() const {
    std::vector<std::string> codes;
    for (const Diagnostic& diagnostic : diagnostics()) {
        codes.push_back(std::string(name_of(diagnostic.code)) + (diagnostic.severity == Severity::Error ? "!" : ""));
    }
    return codes;
}

void expect_state(const std::string& program, const std::string& expected, const Device& device) {
    SCOPED_TRACE(program);
    for (const bool shortcuts : {false, true}) {
        AssemblyRun run(twice(program), {&device, shortcuts});
        ASSERT_EQ(run.run().cpu().state(), CpuState::Returned);
        EXPECT_TRUE(run.diagnostics().empty()) << run.diagnostics().front().message;
        for (const std::string& item : split(expected, " ")) {
            const int address = item[0] == 'w'   ? 2 * std::stoi(item.substr(1))
                                : item[0] == 'S' ? 0x1FE0
                                                 : std::stoi(item, nullptr, 0);
            EXPECT_EQ(run.word(address), std::stoi(item.substr(item.find('=') + 1), nullptr, 0) & 0xFFFFU)
                << item << (shortcuts ? ", fast" : ", slow");
        }
    }
}

Cycle cycles_of(const std::string& before, const std::string& program, const std::string& after, const Device& device) {
    const auto total = [&](const std::string& text, bool shortcuts) {
        return AssemblyRun(twice(text + "; nop", after), {&device, shortcuts}).run().cpu().cycle();
    };
    const Cycle slow = total(before + "; nop;" + program, false);
    EXPECT_EQ(total(before + "; nop;" + program, true), slow) << program;
    return (slow - total(before + "; nop", true)) / 2;
}

}  // namespace boardless::test

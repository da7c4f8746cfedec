#include "peripherals/display/modules/hd44780.hpp"

#include <fmt/core.h>

#include <utility>

namespace boardless {
namespace {

constexpr std::uint8_t kBusyFlag = 0x80;

/// The limits at 5 V. The data sheet sets none for how long E is low.
const std::vector<TimingRule>& hd44780_rules() {
    static const std::vector<TimingRule> kRules = ParallelTarget::rules({{{"tcycE", 500 * kNanosecond},
                                                                          {"PWEH", 230 * kNanosecond},
                                                                          {},
                                                                          {"tAS", 40 * kNanosecond},
                                                                          {"tAH", 10 * kNanosecond},
                                                                          {"tDSW", 80 * kNanosecond},
                                                                          {"tH", 10 * kNanosecond},
                                                                          {"tDDR", 160 * kNanosecond},
                                                                          {}}},
                                                                        false);
    return kRules;
}

CharacterGlass glass_of(const PartSetup& setup) {
    return {static_cast<int>(setup.number("columns")), static_cast<int>(setup.number("rows")), setup.flag("split")};
}

std::optional<std::string> find_size_fault(const PartSetup& setup) {
    const CharacterGlass glass = glass_of(setup);
    if (glass.rows == 3 || glass.columns * glass.rows > 80) {
        return fmt::format(
            "there is no {}x{} module with one HD44780; it drives 1, 2 or 4 rows and 80 characters in all",
            glass.columns, glass.rows);
    }
    if (glass.is_split && (glass.rows != 1 || glass.columns % 2 != 0)) {
        return "split = true is for one row of an even number of columns; set rows = 1, or remove it";
    }
    return std::nullopt;
}

}  // namespace

Hd44780::Hd44780(const sc_core::sc_module_name& name, const Bench& bench, const PartSetup& setup)
    : Part(name, bench, setup),
      checks_(*this, setup, hd44780_rules()),
      controller_(glass_of(setup), Noise(bench.seed, id())),
      usual_work_(setup.duration("busy")),
      slow_work_(setup.duration("busy_clear")),
      read_hold_(setup.duration("tDHR")),
      starting_work_(bench.listen_only ? 0 : setup.duration("busy_at_start")),
      drops_when_busy_(setup.flag("drop_when_busy")),
      busy_until_(starting_work_) {}

void Hd44780::end_of_elaboration() {
    bus_.emplace(*this, ParallelPorts{.data = data, .rs = rs, .rw = rw, .e = e, .read_hold = read_hold_}, checks_,
                 static_cast<ParallelController&>(*this));
}

void Hd44780::lose_power(Time time) {
    controller_ = Hd44780Controller(controller_.glass(), Noise(bench().seed, id()));
    halves_ = {};
    last_write_ = time;
    begin_work("starting up", starting_work_, time);
}

std::uint8_t Hd44780::ignored_lines(const ParallelStrobe& strobe) const {
    return HalfBytes::ignored_lines(strobe, controller_.has_eight_bit_bus());
}

void Hd44780::write(const ParallelStrobe& strobe) {
    if (strobe.time < busy_until_) {
        report_busy(strobe.time);
        if (drops_when_busy_) {
            return;
        }
    }
    const std::optional<std::uint8_t> byte = halves_.assemble(strobe.byte, controller_.has_eight_bit_bus());
    if (!byte) {
        return;
    }
    strobe.is_data ? controller_.write(*byte) : controller_.command(*byte);
    if (!strobe.is_data && Hd44780Controller::is_slow(*byte)) {
        begin_work(*byte == 1 ? "clearing" : "returning home", slow_work_, strobe.time);
    } else {
        begin_work("at work on the last byte", usual_work_, strobe.time);
    }
    last_write_ = strobe.time;
    announce(
        {strobe.time, 1, strobe.is_data ? BusTransfer::Kind::Data : BusTransfer::Kind::Command, *byte, busy_until_});
}

void Hd44780::begin_work(const char* work, Time duration, Time time) {
    work_ = work;
    busy_since_ = time;
    busy_until_ = time + duration;
}

ParallelController::Answer Hd44780::read(unsigned /*chips*/, bool is_data, Time time) {
    const bool shows_busy = !is_data && time < busy_until_;
    const std::uint8_t byte = is_data ? controller_.data() : controller_.address() | (shows_busy ? kBusyFlag : 0);
    return halves_.answer(byte, controller_.has_eight_bit_bus(), shows_busy ? busy_until_ : kNever);
}

void Hd44780::finish_read(const ParallelStrobe& strobe) {
    const std::optional<std::uint8_t> byte = halves_.assemble(strobe.byte, controller_.has_eight_bit_bus());
    if (byte && strobe.is_data) {
        controller_.finish_data_read();
        begin_work("fetching the next byte", usual_work_, strobe.time);
    }
    if (byte) {
        announce({strobe.time, 1, strobe.is_data ? BusTransfer::Kind::DataRead : BusTransfer::Kind::StatusRead, *byte,
                  busy_until_});
    }
}

void Hd44780::report_busy(Time time) const {
    const Time measured = time - busy_since_;
    const Time required = busy_until_ - busy_since_;
    const auto describe = [&] {
        const auto microseconds = [](Time duration) { return static_cast<double>(duration) / kMicrosecond; };
        return fmt::format(
            "{}: a write came while the controller was busy: it had been {} for {:.5g} us, and needs {:.5g} us; wait "
            "longer, or poll the busy flag (status bit 7)",
            id(), work_, microseconds(measured), microseconds(required));
    };
    bench().findings.report({.code = DiagnosticCode::LcdBusy,
                             .subject = id() + "." + work_,
                             .time = time,
                             .describe = std::cref(describe),
                             .measured = measured,
                             .required = required});
}

Picture Hd44780::picture_at(Time now) const {
    constexpr Time kBlinkInterval = 379'259 * kMicrosecond;  // 102,400 periods at 270 kHz.
    return controller_.picture(now / kBlinkInterval % 2 == 0);
}

std::string Hd44780::explain(const BusTransfer& transfer) const {
    const auto byte = static_cast<std::uint8_t>(transfer.value);
    switch (transfer.kind) {
        case BusTransfer::Kind::Command:
            return Hd44780Controller::explain(byte);
        case BusTransfer::Kind::StatusRead:
            return fmt::format("{}, address 0x{:02X}", (byte & kBusyFlag) != 0 ? "busy" : "ready", byte & ~kBusyFlag);
        default:
            return byte >= ' ' ? "'" + rom_glyph(byte).text + "'" : "";
    }
}

std::string Hd44780::why_blank() const {
    const std::string hidden = controller_.why_hidden();
    if (!hidden.empty() && !data[0].is_wired() && controller_.has_eight_bit_bus()) {
        return "it has four data lines but is in 8-bit mode; start with the single halves 3, 3, 3 and 2";
    }
    return hidden.empty() ? bus_->why_no_write() : hidden;
}

PartType hd44780_type() {
    return {
        .name = "hd44780",
        .pins = {{.name = "data", .width = 8, .narrow_width = 4}, {"rs"}, {"rw", 1, false}, {"e"}},
        .settings = with_limits(
            {SettingSpec::integer("columns", 16, 8, 40), SettingSpec::integer("rows", 2, 1, 4),
             SettingSpec::flag("split", false), SettingSpec::flag("drop_when_busy", false),
             SettingSpec::duration("busy", 37 * kMicrosecond), SettingSpec::duration("busy_clear", 1520 * kMicrosecond),
             SettingSpec::duration("busy_at_start", 10 * kMillisecond), SettingSpec::duration("tDHR", 5 * kNanosecond)},
            hd44780_rules()),
        .construct = constructor_of<Hd44780>(),
        .find_fault = find_size_fault,
        .is_display = true};
}

}  // namespace boardless

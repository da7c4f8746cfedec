#include "peripherals/display/modules/tft.hpp"

#include <fmt/core.h>

namespace boardless {
namespace {

enum TftRule {
    kReadClock = SpiTarget::kIntervals,
    kDcSetup = kReadClock + 3,
    kDcHold,
    kResetLow,
    kResetWait,
    kWakeWait,
    kResetToWake,
    kTftRuleCount
};

constexpr std::string_view kSlowDown = "slow the clock down";
constexpr std::string_view kDataRemedy = "change mosi only while sck is low (SPI mode 0 or 3: CKE = 1 with CKP = 0)";
constexpr std::string_view kLetItFinish = "wait for the byte to finish (SPIRBF) first";

constexpr std::array<TimingRule, kTftRuleCount> kTftRules{{
    {"tWC", 100 * kNanosecond, "a cycle of sck took", kSlowDown},
    {"tWRH", 40 * kNanosecond, "sck was high for", kSlowDown},
    {"tWRL", 40 * kNanosecond, "sck was low for", kSlowDown},
    {"tDS", 30 * kNanosecond, "before sck rose, mosi was steady for", kDataRemedy},
    {"tDH", 30 * kNanosecond, "after sck rose, mosi was held for", kDataRemedy},
    {"tCSS", 40 * kNanosecond, "before sck rose, cs was low for", "wait after lowering cs"},
    {"tCSH", 40 * kNanosecond, "after the last rise of sck, cs stayed low for", kLetItFinish},
    {"tRC", 150 * kNanosecond, "in a read, a cycle of sck took", "slow the clock down for reads"},
    {"tRDH", 60 * kNanosecond, "in a read, sck was high for", "slow the clock down for reads"},
    {"tRDL", 60 * kNanosecond, "in a read, sck was low for", "slow the clock down for reads"},
    {"tAS", 10 * kNanosecond, "before a byte's last bit, dc was steady for", "set dc before sending the byte"},
    {"tAH", 10 * kNanosecond, "after a byte's last bit, dc was held for", kLetItFinish},
    {"tRW", 10 * kMicrosecond, "reset was low for", "hold it low for longer"},
    {"reset_wait", 5 * kMillisecond, "a command followed a reset after", "wait before the first command",
     DiagnosticCode::LcdBusy},
    {"wake_wait", 5 * kMillisecond, "a command followed sleep out after", "wait after command 0x11",
     DiagnosticCode::LcdBusy},
    {"reset_to_wake", 120 * kMillisecond, "sleep out followed the reset pulse after", "wait before command 0x11",
     DiagnosticCode::LcdBusy},
}};

constexpr std::array<Time, SpiTarget::kIntervals> kSt7789Nanoseconds{16, 7, 7, 7, 7, 15, 15};

constexpr Time kShortestReset = 5 * kMicrosecond;  // A shorter pulse is filtered out.
constexpr int kSt7735RamWidth = 132;
constexpr int kSt7735RamHeight = 162;

TftPanel panel_of(const PartSetup& setup) {
    TftPanel panel{.ram_width = 240,
                   .ram_height = 320,
                   .width = 240,
                   .height = 320,
                   .span_x = 240,
                   .span_y = 320,
                   .upright = 0x40};
    if (setup.type != "ili9341") {
        const auto number = [&](const char* key) { return static_cast<int>(setup.number(key)); };
        panel.chip = TftPanel::Chip::St7789;
        panel.width = number("width");
        panel.height = number("height");
        panel.offset_x = number("offset_x");
        panel.offset_y = number("offset_y");
        panel.upright = 0;
    }
    if (setup.type == "st7735") {
        // A square glass lies off the middle of a RAM that is strapped to 132 rows.
        const bool is_off_middle = panel.height == 128 && (panel.offset_y == 1 || panel.offset_y == 3);
        panel.chip = TftPanel::Chip::St7735;
        panel.ram_width = kSt7735RamWidth;
        panel.ram_height = kSt7735RamHeight;
        panel.span_x = panel.width + 2 * panel.offset_x;
        panel.span_y = is_off_middle ? kSt7735RamWidth : panel.height + 2 * panel.offset_y;
        panel.upright = 0xC0;
    }
    panel.upright |= setup.text("filter") == "bgr" ? 0x08 : 0;
    panel.inverted = setup.flag("inverted");
    return panel;
}

std::optional<std::string> find_glass_fault(const PartSetup& setup) {
    const TftPanel panel = panel_of(setup);
    if (std::max(panel.span_x, panel.width + panel.offset_x) <= panel.ram_width &&
        std::max(panel.span_y, panel.height + panel.offset_y) <= panel.ram_height) {
        return std::nullopt;
    }
    return fmt::format(
        "a glass of {} x {} with offsets of {} and {}{} does not fit the RAM of {} x {}; lower one of them",
        panel.width, panel.height, panel.offset_x, panel.offset_y,
        panel.chip == TftPanel::Chip::St7735 ? " on each side" : "", panel.ram_width, panel.ram_height);
}

PartType tft_type(std::string name, std::vector<SettingSpec> settings) {
    const bool is_st7789 = name == "st7789";
    settings.push_back(is_st7789 ? SettingSpec::choice("filter", {"rgb", "bgr"})
                                 : SettingSpec::choice("filter", {"bgr", "rgb"}));
    settings.push_back(SettingSpec::flag("inverted", is_st7789));
    std::array<TimingRule, kTftRuleCount> rules = kTftRules;
    for (std::size_t i = 0; is_st7789 && i < kSt7789Nanoseconds.size(); ++i) {
        rules.at(i).limit = kSt7789Nanoseconds.at(i) * kNanosecond;
    }
    return {.name = std::move(name),
            .pins = {{"cs"}, {"dc"}, {"mosi"}, {"miso", 1, false}, {"sck"}, {"reset", 1, false}},
            .settings = with_limits(std::move(settings), rules),
            .construct = constructor_of<Tft>(),
            .find_fault = find_glass_fault,
            .is_display = true};
}

}  // namespace

Tft::Tft(const sc_core::sc_module_name& name, const Bench& bench, const PartSetup& setup)
    : Part(name, bench, setup),
      panel_(panel_of(setup)),
      controller_(panel_, Noise(bench.seed, id())),
      checks_(*this, setup, kTftRules,
              panel_.chip == TftPanel::Chip::St7735 ? " (the limit is borrowed from the ILI9341)" : "") {}

void Tft::end_of_elaboration() {
    bus_.emplace(*this, SpiPorts{sck, mosi, &cs, &miso, {{dc, false}, {reset, true}}}, checks_,
                 static_cast<SpiController&>(*this));
    in_reset_ = is_reset_low();
    bench().wiring.watch_supply([this](Time /*time*/) { in_reset_ = is_reset_low(); });
}

void Tft::lose_power(Time time) {
    controller_ = TftController(panel_, Noise(bench().seed, id()));
    load_reply();
    last_write_ = busy_until_ = reset_fell_ = time;
    reset_rose_ = any_reset_ = woke_ = dc_since_ = byte_ended_ = kLongAgo;
    reset_is_meant_ = false;
    has_had_command_ = false;
}

std::string Tft::why_blank() const {
    if (in_reset_) {
        return fmt::format("its reset line ({}) is low; raise it", reset.pin().name());
    }
    return has_had_command_ ? controller_.why_blank()
           : has_had_data_  ? "it has had data but no command; lower dc for each command"
                            : bus_->why_no_byte();
}

std::string Tft::explain(const BusTransfer& transfer) const {
    return transfer.kind == BusTransfer::Kind::Command
               ? controller_.explain_command(static_cast<std::uint8_t>(transfer.value))
               : "";
}

void Tft::take_byte(std::uint8_t byte, Time time) {
    const bool is_data = bus_->other_level(kDc);
    // A driver may leave dc low while it clocks out filler to read.
    if (reply_ && (is_data || byte == 0x00 || byte == 0xFF)) [[unlikely]] {
        announce({.time = time, .kind = BusTransfer::Kind::DataRead, .value = *reply_});
        load_reply();
        return;
    }
    checks_.check(kDcSetup, time - dc_since_, time);
    byte_ended_ = time;
    if (bus_->other_floats(kDc) || bus_->other_floats(kReset) || in_reset_) [[unlikely]] {
        report_unready_lines(time);
    }
    if (in_reset_) {
        return;
    }
    last_write_ = time;
    has_had_data_ |= is_data;
    is_data ? controller_.take_data({&byte, 1}) : take_command(byte, time);
    announce({.time = time,
              .kind = is_data ? BusTransfer::Kind::Data : BusTransfer::Kind::Command,
              .value = byte,
              .busy_until = busy_until_});
}

bool Tft::stores_bytes() const {
    return bus_->other_level(kDc) && !bus_->other_floats(kDc) && !bus_->other_floats(kReset) && !in_reset_ && !reply_ &&
           !is_bus_watched() && !checks_.is_notable(kDcSetup, byte_ended_ - dc_since_);
}

void Tft::take_command(std::uint8_t command, Time time) {
    has_had_command_ = true;
    checks_.check(kResetWait, time - any_reset_, time);
    checks_.check(kWakeWait, time - woke_, time);
    if (command == TftController::kSoftReset) {
        any_reset_ = time;
        busy_until_ = time + checks_.required(kResetWait);
    } else if (command == TftController::kSleepOut) {
        checks_.check(kResetToWake, time - reset_rose_, time);
        woke_ = time;
        busy_until_ = time + checks_.required(kWakeWait);
    }
    controller_.take_command(command);
    if (reply_ || controller_.is_reading()) {
        load_reply();
    }
}

void Tft::load_reply() {
    reply_ = controller_.is_reading() ? std::optional(controller_.next_reply()) : std::nullopt;
    reply_mask_ = 0x80;
    bus_->use_clock_rules(reply_ ? std::size_t{kReadClock} : std::size_t{SpiTarget::kCycle});
    bus_->want_bits(true);
}

void Tft::clock_fell(Time time) {
    bus_->set_output(reply_ ? std::optional((*reply_ & reply_mask_) != 0) : std::nullopt, time);
    reply_mask_ >>= 1U;
    bus_->want_bits(reply_.has_value());
}

void Tft::deselected(Time /*time*/) {
    controller_.stop_reading();
    load_reply();
    bus_->want_bits(false);
}

void Tft::other_changed(int index, bool is_edge, Time time) {
    if (index == kDc) {
        checks_.check(kDcHold, time - byte_ended_, time);
        if (is_edge && !reply_) {
            bus_->check_between_bytes(kDc, time);
        }
        dc_since_ = time;
    } else if (is_reset_low() != in_reset_) {
        in_reset_ = !in_reset_;
        last_write_ = time;
        in_reset_ ? begin_reset(is_edge, time) : end_reset(is_edge, time);
    }
}

void Tft::begin_reset(bool is_edge, Time time) {
    reset_fell_ = time;
    // An output starts low if its direction is set before its level; that is not meant as a pulse.
    reset_is_meant_ = is_edge;
}

void Tft::end_reset(bool is_edge, Time time) {
    if (reset_is_meant_ && is_edge) {
        checks_.check(kResetLow, time - reset_fell_, time);
    }
    if (time - reset_fell_ >= std::min(kShortestReset, checks_.required(kResetLow))) {
        controller_.hardware_reset();
        bus_->restart_byte();
        load_reply();
        any_reset_ = reset_rose_ = time;
        woke_ = kLongAgo;
    }
}

void Tft::report_unready_lines(Time time) {
    for (const Other other : {kDc, kReset}) {
        if (bus_->other_floats(other)) {
            bus_->report_floating_other(other, time);
        }
    }
    if (in_reset_) {
        bench().findings.report({.code = DiagnosticCode::LcdBusy, .subject = id(), .time = time, .describe = [this] {
                                     return fmt::format("{}: a byte was ignored because reset is low; raise it first",
                                                        id());
                                 }});
    }
}

PartType ili9341_type() {
    return tft_type("ili9341", {});
}

PartType st7789_type() {
    return tft_type("st7789",
                    {SettingSpec::integer("width", 240, 1, 240), SettingSpec::integer("height", 320, 1, 320),
                     SettingSpec::integer("offset_x", 0, 0, 239), SettingSpec::integer("offset_y", 0, 0, 319)});
}

PartType st7735_type() {
    return tft_type("st7735", {SettingSpec::integer("width", 128, 1, kSt7735RamWidth),
                               SettingSpec::integer("height", 160, 1, kSt7735RamHeight),
                               SettingSpec::integer("offset_x", 0, 0, kSt7735RamWidth / 2),
                               SettingSpec::integer("offset_y", 0, 0, kSt7735RamHeight / 2)});
}

}  // namespace boardless

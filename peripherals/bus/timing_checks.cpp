#include "peripherals/bus/timing_checks.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace boardless {

std::vector<TimingRule> add_rules(std::vector<TimingRule> rules, std::span<const TimingLimit> limits,
                                  const std::vector<std::pair<std::string_view, std::string_view>>& words) {
    for (std::size_t i = 0; i < limits.size(); ++i) {
        rules.push_back({limits[i].symbol, limits[i].least, words.at(i).first, words.at(i).second});
    }
    return rules;
}

std::vector<SettingSpec> with_limits(std::vector<SettingSpec> settings, std::span<const TimingRule> rules) {
    for (const TimingRule& rule : rules) {
        if (!rule.symbol.empty()) {
            settings.push_back(SettingSpec::duration(std::string(rule.symbol), rule.limit));
        }
    }
    return settings;
}

std::string format_nanoseconds(Time time) {
    return fmt::format("{} ns", static_cast<double>(time) / kNanosecond);
}

TimingChecks::TimingChecks(const Part& part, const PartSetup& setup, std::span<const TimingRule> rules,
                           std::string_view note)
    : part_(part.id()), note_(note), findings_(part.bench().findings) {
    for (const TimingRule& rule : rules) {
        const std::string symbol(rule.symbol);
        entries_.push_back({.notable_below = symbol.empty() ? 0 : kLongAgo,
                            .required = symbol.empty() ? 0 : setup.duration(symbol),
                            .shortest = kNever,
                            .rule = &rule,
                            .subject = part_ + "." + symbol});
    }
}

void TimingChecks::take_note(std::size_t rule, Time measured, Time time) {
    check(rule, measured, time, entries_[rule].rule->what);
}

void TimingChecks::check(std::size_t index, Time measured, Time time, std::string_view what) {
    Entry& entry = entries_[index];
    entry.shortest = std::min(entry.shortest, measured);
    entry.notable_below = std::max(entry.shortest, entry.required);
    if (measured >= entry.required) {
        return;
    }
    const TimingRule& rule = *entry.rule;
    const auto describe = [&] {
        return fmt::format("{}: {} {}, but {} is {}; {}{}", part_, what, format_nanoseconds(measured), rule.symbol,
                           format_nanoseconds(entry.required), rule.remedy, note_);
    };
    // A reference fits inside a std::function, so a driver that errs on every strobe costs no allocation.
    findings_.report({.code = rule.code,
                      .subject = entry.subject,
                      .time = time,
                      .describe = std::cref(describe),
                      .measured = measured,
                      .required = entry.required});
}

std::vector<TimingMargin> TimingChecks::margins() const {
    std::vector<TimingMargin> margins;
    for (const Entry& entry : entries_) {
        if (!entry.rule->symbol.empty()) {
            margins.push_back({std::string(entry.rule->symbol), entry.required, entry.shortest});
        }
    }
    return margins;
}

}  // namespace boardless

// Seeded random traffic into a fast model and its twin together. RapidCheck shrinks a failure to a short trace.

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include <array>

#include "peripherals/core/kernel.hpp"
#include "peripherals/mcu/timers/counter_pair.hpp"
#include "peripherals/rtl/twins.hpp"

namespace boardless {
namespace {

/// One step of traffic, as plain numbers that each test reads in its own way. Smaller is simpler.
using Step = std::array<std::uint16_t, 3>;
using Trace = std::vector<Step>;

/// Plays a trace, and throws at the first difference. `log` gets each step in words.
using Player = std::function<void(const Trace& trace, std::string& log)>;

template <typename Value>
void compare(const char* what, const Value& model, const Value& twin) {
    if (!(model == twin)) {
        throw std::runtime_error(fmt::format("{} differs: model {}, twin {}", what, testing::PrintToString(model),
                                             testing::PrintToString(twin)));
    }
}

/// The shortest trace found on which the two sides differ, in words; empty if there is none.
std::string find_difference(const Player& play, int traces) {
    std::string shortest;
    const auto agrees = [&] {
        const Trace trace = *rc::gen::container<Trace>(rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<Step>()));
        std::string log;
        try {
            play(trace, log);
        } catch (const std::runtime_error& difference) {
            shortest = log + difference.what();
            return false;
        }
        return true;
    };
    rc::detail::TestListenerAdapter quiet;
    rc::detail::checkTestable(agrees, rc::detail::TestMetadata(),
                              rc::detail::TestParams{.seed = 2024, .maxSuccess = traces, .maxSize = 150}, quiet);
    return shortest;
}

void play_lcd(const Trace& trace, std::string& log, const Ks0108ControllerMaker& make_model,
              const Ks0108ControllerMaker& make_twin) {
    const Kernel kernel;
    const unsigned variant = trace.empty() ? 0 : trace.front()[2];
    const Ks0108ControllerSetup setup{ks0108_power_on_state(variant, "lcd", 0), 8 * kMicrosecond, variant % 2 != 0};
    const auto model = make_model(setup);
    const auto twin = make_twin(setup);
    Time now = 0;
    bool in_reset = false;
    for (const auto& [kind, value, pause] : trace) {
        // Whole microseconds, give or take a picosecond, fall on both sides of the end of the busy time.
        now += (pause % 10 + 1) * kMicrosecond + (pause / 10 + 1) % 3 - 1;
        const bool is_data = kind % 2 != 0;
        const std::uint8_t byte = !is_data && value % 5 == 4 ? 0x3E + value / 5 % 2 : value;
        const bool is_reset = kind % 32 == 31 || (in_reset && kind % 4 == 3);
        const bool is_read = !is_reset && kind % 8 >= 5;
        in_reset = is_reset ? !in_reset : in_reset;
        log += fmt::format("{} ps: {} {} {:02X}\n", now,
                           is_reset  ? "reset"
                           : is_read ? "read"
                                     : "write",
                           is_data ? "data" : "command", byte);
        if (is_read) {
            compare("the byte read", model->read(is_data, now), twin->read(is_data, now));
        }
        for (Ks0108Controller* side : {model.get(), twin.get()}) {
            if (is_reset) {
                side->set_reset(in_reset, now);
            } else if (!is_read) {
                side->write(is_data, byte, now);
            } else if (is_data) {
                side->finish_data_read(now);
            }
        }
        compare("the end of busy", std::max(model->busy_until(), now), std::max(twin->busy_until(), now));
    }
    compare("whether RAM and registers are equal", model->state() == twin->state(), true);
}

/// The cycles at which each timer's flag rises up to `end`, found as the chip finds them.
std::vector<std::pair<int, Cycle>> flags_until(TimerCore& timers, Cycle now, Cycle end) {
    std::vector<std::pair<int, Cycle>> flags;
    while (now < end) {
        now = std::min({timers.next_flag(0, now), timers.next_flag(1, now), end});
        for (const int half : {0, 1}) {
            if (timers.take_flag(half, now)) {
                flags.emplace_back(half, now);
            }
        }
    }
    return flags;
}

/// Mostly numbers from which a count soon reaches its period, or wraps.
std::uint16_t timer_value(TimerCore::Word word, std::uint16_t random) {
    if (word == TimerCore::Word::Control) {
        return (random % 8 == 7 ? 0 : 0x8000) | (random & random >> 8U & 0x7AU);
    }
    return random % 4 == 0 ? 0 : random % 4 == 3 ? 0xFFFF - random / 4 % 4 : random / 4 % 12;
}

void play_timers(const Trace& trace, std::string& log, TimerCore& model, TimerCore& twin) {
    constexpr std::array kWords{"TMR", "PR", "CON", "HLD"};
    Cycle now = 0;
    for (const auto& [kind, value, pause] : trace) {
        const Cycle later = now + 1 + (pause % 16 == 15 ? pause / 16 % 700 : pause % 6);
        log += fmt::format("cycle {}: ", later);
        compare("when the flags rose", flags_until(model, now, later), flags_until(twin, now, later));
        now = later;
        const auto word = static_cast<TimerCore::Word>(kind / 2 % 7 % 4);
        const int half = word == TimerCore::Word::Hold ? 1 : kind % 2;
        const unsigned action = kind / 16 % 64;
        const auto on_both = [&](const std::string& what, const auto& act) {
            log += fmt::format("Timer{} {}\n", 2 + half, what);
            act(model);
            act(twin);
        };
        // The register bus drops bits that do not exist, and Timer3 has no T32.
        const std::uint16_t written =
            timer_value(word, value) & (half == 1 && word == TimerCore::Word::Control ? ~8U : ~0U);
        const bool level = value % 2 != 0;
        const bool halted = value % 4 == 3;
        if (action < 28) {
            on_both(fmt::format("{} = {:04X}", kWords[static_cast<int>(word)], written),
                    [&](TimerCore& side) { side.write(half, word, written, now); });
        } else if (action < 40) {
            log += fmt::format("Timer{} read {}\n", 2 + half, kWords[static_cast<int>(word)]);
            compare("the word read", model.read(half, word, now), twin.read(half, word, now));
        } else if (action < 58) {
            on_both(fmt::format("pin {}", level), [&](TimerCore& side) { side.set_pin(half, level, now); });
        } else if (action < 63) {
            on_both(fmt::format("halted {}", halted), [&](TimerCore& side) { side.set_halted(half, halted, now); });
        } else {
            on_both("reset", [&](TimerCore& side) { side.reset(now); });
        }
        compare("the count", model.progress(half, now).count, twin.progress(half, now).count);
    }
}

void play_contacts(const Trace& trace, std::string& log) {
    using Levels = std::vector<std::pair<Time, bool>>;
    const auto record = [](Levels& levels) {
        return [&levels](bool closed, Time time) {
            if (closed != (!levels.empty() && levels.back().second)) {
                levels.emplace_back(time, closed);
            }
        };
    };
    Kernel kernel;
    std::array<Levels, 2> levels;
    const auto model = make_contact(kernel.timeline(), record(levels[0]));
    const auto twin = make_contact_twin(kernel.timeline(), record(levels[1]));
    for (const auto& [closed, seed, pause] : trace) {
        Noise noise(seed, "stick");
        const std::vector<Time> bounces = bounce_times(noise, seed % 200 * kMicrosecond);
        log += fmt::format("{} ps: closed {}, {} bounces\n", kernel.now(), closed % 2, bounces.size());
        model->move(closed % 2 != 0, bounces, kernel.now());
        twin->move(closed % 2 != 0, bounces, kernel.now());
        kernel.run_until(kernel.now() + 1 + pause * 4 * kNanosecond);
    }
    compare("the contact's levels", levels[0], levels[1]);
}

TEST(Equivalence, Ks0108) {
    EXPECT_EQ(find_difference(
                  [](auto& trace, auto& log) { play_lcd(trace, log, make_ks0108_controller, make_ks0108_twin); }, 300),
              "");
}

TEST(Equivalence, Timers) {
    const auto play = [](const Trace& trace, std::string& log) {
        const Kernel kernel;
        CounterPair model;
        model.reset(0);
        play_timers(trace, log, model, *make_timer_twin(2));
    };
    EXPECT_EQ(find_difference(play, 1500), "");
}

TEST(Equivalence, Contacts) {
    EXPECT_EQ(find_difference(play_contacts, 100), "");
}

TEST(Equivalence, FindsABugOnEitherSideAndShrinksItsTrace) {
    const auto one_picosecond_slow = [](const Ks0108ControllerMaker& make) {
        return [make](Ks0108ControllerSetup setup) {
            ++setup.busy_time;
            return make(setup);
        };
    };
    for (const bool in_model : {true, false}) {
        const auto play = [&](const Trace& trace, std::string& log) {
            play_lcd(
                trace, log,
                in_model ? Ks0108ControllerMaker(one_picosecond_slow(make_ks0108_controller)) : make_ks0108_controller,
                in_model ? make_ks0108_twin : Ks0108ControllerMaker(one_picosecond_slow(make_ks0108_twin)));
        };
        const std::string difference = find_difference(play, 300);
        EXPECT_THAT(difference, testing::HasSubstr("the end of busy differs"));
        EXPECT_EQ(std::ranges::count(difference, '\n'), 1) << difference;
    }
}

}  // namespace
}  // namespace boardless

#pragma once

// Verilated second implementations of three models, for --rtl. Each stands behind its model's own interface, and is
// made while the board is elaborated.

#include "peripherals/display/ks0108_controller.hpp"
#include "peripherals/input/contact.hpp"
#include "peripherals/mcu/timers/timer_core.hpp"

namespace boardless {

std::unique_ptr<Ks0108Controller> make_ks0108_twin(const Ks0108ControllerSetup& setup);
std::unique_ptr<Contact> make_contact_twin(Timeline& timeline, Contact::Watcher watcher);
/// Null for any pair but Timer2 and Timer3.
std::unique_ptr<TimerCore> make_timer_twin(int even_timer);

}  // namespace boardless

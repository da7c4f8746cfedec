#include "peripherals/input/encoder.hpp"

namespace boardless {

Encoder::Encoder(const sc_core::sc_module_name& name, const Bench& bench, const PartSetup& setup,
                 const ContactMaker& contact_maker)
    : Part(name, bench, setup),
      switch_(*this, push, {"pressed"}, setup, contact_maker),
      is_pulled_up_(setup.text("pull") == "up"),
      bounce_(setup.duration("bounce")),
      edge_interval_(std::max(setup.duration("detent") / 4, 2 * bounce_)),
      noise_(bench.seed, id()),
      alarm_(bench.timeline, [this](Time due) { make_edge(due); }) {
    for (const std::size_t line : {0, 1}) {
        contacts_.push_back(contact_maker(
            bench.timeline, [this, line](bool closed, Time time) { lines_[line].drive(closed ? 1 : 0, 0, time); }));
    }
}

void Encoder::end_of_elaboration() {
    for (const PinPort* port : {&a, &b}) {
        lines_.emplace_back(std::vector{port->pin()}, id()).pull_up(is_pulled_up_ ? 1 : 0, 0);
    }
    switch_.connect();
    add_direction("counterclockwise", -1);
    add_direction("clockwise", 1);
}

void Encoder::add_direction(const std::string& name, int direction) {
    add_control({name}, [this, name, direction](Time time) {
        if (find_control(name)->is_on()) {
            turns_.push_back(direction);
            if (turns_.size() == 1) {
                make_edge(time);
            }
        }
    });
}

void Encoder::make_edge(Time time) {
    if (edges_made_ == 4) {
        edges_made_ = 0;
        position_ += turns_.front();
        turns_.pop_front();
    }
    if (!turns_.empty()) {
        const bool moves_a = (edges_made_ % 2 == 0) == (turns_.front() > 0);
        contacts_[moves_a ? 0 : 1]->move(edges_made_ < 2, bounce_times(noise_, bounce_), time);
        ++edges_made_;
        alarm_.set(time + edge_interval_);
    }
}

std::vector<Readout> Encoder::readouts(Time /*now*/) const {
    return {{.name = "position", .value = static_cast<double>(position_), .unit = "detents"}};
}

PartType encoder_type(ContactMaker contact_maker) {
    SettingSpec detent = SettingSpec::duration("detent", 20 * kMillisecond);
    detent.minimum = 4 * kMicrosecond;
    return {.name = "encoder",
            .pins = {{"a"}, {"b"}, {"switch", 1, false}},
            .settings = {SettingSpec::choice("pull", {"up", "none"}), SettingSpec::duration("bounce", 0), detent},
            .construct = constructor_of<Encoder>(std::move(contact_maker))};
}

}  // namespace boardless

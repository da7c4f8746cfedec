#include "sim/profile/call_tree.hpp"

#include <algorithm>
#include <utility>

namespace boardless {
namespace {

constexpr std::size_t kFirstStackSize = 64;

}  // namespace

CallTree::CallTree(std::size_t function_count, Cycle start)
    : charged_until_(start),
      tallies_(function_count + 2),
      shortcuts_(tallies_.size()),
      stack_(kFirstStackSize),
      shared_nodes_(tallies_.size()) {
    Link* root = add_root(start_up());
    interrupt_link_ = add_root(interrupts());
    top_ = stack_.data();
    last_slot_ = &stack_.back();
    *top_ = {root, root->target, start, start_up(), -1};
    tallies_[start_up()].calls = 1;
}

inline void CallTree::charge_until(Cycle cycle) {
    const Stretch stretch{top_->node, cycle - std::exchange(charged_until_, cycle)};
    tallies_[top_->function].busy_self += stretch.cycles;
    stretches_[stretch_count_++ % kRememberedStretches] = stretch;
}

inline void CallTree::push(FunctionId function, Link* link, Node* node, Cycle cycle) {
    charge_until(cycle);
    ++tallies_[function].calls;
    int& open_level = shortcuts_[function].open_level;
    *++top_ = {link, node, cycle - interrupted_, function, open_level};
    open_level = level_;
}

inline Cycle CallTree::pop(Cycle cycle) {
    charge_until(cycle);
    const OpenCall& call = *top_--;
    const Cycle cycles = cycle - interrupted_ - call.start;
    shortcuts_[call.function].open_level = call.outer_level;
    if (call.outer_level == level_) {
        call.link->repeated += cycles;
    }
    if (cycles > call.link->max) [[unlikely]] {
        call.link->max = cycles;
    }
    return cycles;
}

inline void CallTree::pop_returned(Cycle cycle) {
    Link& link = *top_->link;
    const Cycle cycles = pop(cycle);
    ++link.returned;
    link.total += cycles;
    if (cycles < link.min) [[unlikely]] {
        link.min = cycles;
    }
}

void CallTree::function_entered(FunctionId function, Cycle cycle) {
    const Shortcut& shortcut = shortcuts_[function];
    if (shortcut.source == top_->node && top_ != last_slot_) [[likely]] {
        push(function, shortcut.link, shortcut.target, cycle);
    } else {
        enter_slowly(function, cycle);
    }
}

void CallTree::function_left(FunctionId function, Cycle cycle) {
    if (top_->function == function) [[likely]] {
        pop_returned(cycle);
    } else {
        leave_slowly(function, cycle);
    }
}

[[gnu::noinline]] void CallTree::enter_slowly(FunctionId function, Cycle cycle) {
    make_room();
    Node* caller = top_->node;
    Link* link = caller->first_link;
    while (link != nullptr && link->target->function != function) {
        link = link->next;
    }
    if (link == nullptr) {
        links_.push_back({.target = node_for(function, caller), .next = caller->first_link, .source = caller});
        link = caller->first_link = &links_.back();
    }
    Shortcut& shortcut = shortcuts_[function];
    shortcut = {caller, link, link->target, shortcut.open_level};
    push(function, link, link->target, cycle);
}

// A jump out of nested calls ends them with the call that it lands in.
[[gnu::noinline]] void CallTree::leave_slowly(FunctionId function, Cycle cycle) {
    if (shortcuts_[function].open_level != level_) {
        return;
    }
    while (top_->function != function) {
        pop_unfinished(cycle);
    }
    pop_returned(cycle);
}

void CallTree::interrupt_entered(int /*irq*/, Cycle cycle) {
    make_room();
    ++level_;
    push(interrupts(), interrupt_link_, interrupt_link_->target, cycle);
}

void CallTree::interrupt_left(int /*irq*/, Cycle cycle) {
    if (level_ == 0) {
        return;
    }
    while (top_->function != interrupts()) {
        pop_unfinished(cycle);
    }
    const Cycle start = top_->start;
    pop_returned(cycle);
    interrupted_ = cycle - start;
    --level_;
}

// A wait is told once it is over. A loop that polls through calls has by then been charged to several functions.
void CallTree::waited(WaitKind kind, Cycle cycles, Cycle end) {
    if (kind != WaitKind::Halted && kind != WaitKind::Event) {
        return;
    }
    charge_until(end);
    for (std::size_t age = 1; cycles > 0 && age <= std::min(stretch_count_, kRememberedStretches); ++age) {
        Stretch& stretch = stretches_[(stretch_count_ - age) % kRememberedStretches];
        const Cycle idle = std::min(cycles, stretch.cycles);
        stretch.node->idle += idle;
        tallies_[stretch.node->function].busy_self -= idle;
        stretch.cycles -= idle;
        cycles -= idle;
    }
}

void CallTree::pop_unfinished(Cycle cycle) {
    const OpenCall call = *top_;
    const Cycle cycles = pop(cycle);
    ++call.link->unfinished;
    call.link->unfinished_total += cycles;
    call.link->unfinished_min = std::min(call.link->unfinished_min, cycles);
    if (call.function == interrupts()) {
        interrupted_ = cycle - call.start;
        --level_;
    }
}

void CallTree::restarted(Cycle cycle) {
    while (top_ != stack_.data()) {
        pop_unfinished(cycle);
    }
    ++tallies_[start_up()].calls;
}

void CallTree::finish(Cycle cycle) {
    while (top_ != stack_.data()) {
        pop_unfinished(cycle);
    }
    charge_until(cycle);
    top_->link->total = cycle - interrupted_ - top_->start;
}

const std::vector<CallTree::Tally>& CallTree::tallies(Cycle now) {
    charge_until(now);
    return tallies_;
}

void CallTree::make_room() {
    if (top_ == last_slot_) {
        const std::size_t depth = stack_.size() - 1;
        stack_.resize(2 * stack_.size());
        top_ = &stack_[depth];
        last_slot_ = &stack_.back();
    }
}

CallTree::Link* CallTree::add_root(FunctionId function) {
    return &links_.emplace_back(Link{.target = add_node(function, nullptr)});
}

CallTree::Node* CallTree::add_node(FunctionId function, Node* parent) {
    return &nodes_.emplace_back(Node{.function = function, .index = nodes_.size(), .parent = parent});
}

CallTree::Node* CallTree::node_for(FunctionId function, Node* caller) {
    for (Node* outer = caller; outer != nullptr; outer = outer->parent) {
        if (outer->function == function) {
            return outer;
        }
    }
    if (nodes_.size() < kMaxNodes) {
        return add_node(function, caller);
    }
    if (shared_nodes_[function] == nullptr) {
        shared_nodes_[function] = add_node(function, nullptr);
    }
    return shared_nodes_[function];
}

}  // namespace boardless

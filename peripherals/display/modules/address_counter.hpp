#pragma once

namespace boardless {

/// A window's extent along one axis, both ends included, and the pointer in it.
struct AddressCounter {
    int start = 0;
    int end = 0;
    int at = 0;

    /// Returns whether it went back to the start.
    bool step() {
        at = at < end ? at + 1 : start;
        return at == start;
    }
    /// Steps, and carries into `outer`.
    void step_into(AddressCounter& outer) {
        if (step()) {
            outer.step();
        }
    }
};

}  // namespace boardless

#include "sim/tools/debug/dot_history.hpp"

namespace boardless {

DotHistory::DotHistory(Cpu& cpu, Display& display) : cpu_(cpu), display_(display) {
    subscription_ = display.watch_bus([this, &cpu, &display](const BusTransfer& transfer) {
        const Cpu::Trace* trace = nullptr;
        for (const Cell cell : display.cells_written(transfer)) {
            if (cell == kNoCell) {
                continue;
            }
            trace = trace != nullptr ? trace : &*traces_.insert(cpu.trace()).first;
            if (cell >= std::ssize(cells_)) {
                cells_.resize(cell + 1);
            }
            (cell == kEveryCell ? cleared_ : cells_[cell]) = {transfer.time, trace};
        }
    });
}

std::optional<DotHistory::Write> DotHistory::last_write(int x, int y) const {
    const Cell cell = display_.cell_at(x, y);
    const Stamp own = cell >= 0 && cell < std::ssize(cells_) ? cells_[cell] : Stamp();
    const Stamp last = own.time >= cleared_.time ? own : cleared_;
    return last.trace != nullptr ? std::optional(Write{last.time, cpu_.describe(*last.trace)}) : std::nullopt;
}

}  // namespace boardless

#pragma once

#include "peripherals/core/noise.hpp"
#include "peripherals/display/modules/address_counter.hpp"
#include "peripherals/display/modules/module_controller.hpp"

namespace boardless {

/// A monochrome controller whose RAM is in pages: a byte is a column of eight dots, with bit 0 at the top.
/// It has the commands that the SSD1306, the SH1106 and the ST7565 share.
class PagedController : public ModuleController {
public:
    void reset() override;
    ByteEffect write(bool is_data, std::uint8_t byte) override;
    bool finish_data_read() override;

    Picture picture() const final;
    Cell cell_at(int x, int y) const final;
    std::string why_blank() const final;

protected:
    struct Size {
        int width;
        int height;
    };
    /// What a reset restores.
    struct Scan {
        bool on = false;
        bool all_on = false;
        bool inverted = false;
        bool reverses_segments = false;
        bool scans_backwards = false;
        int start_line = 0;
        AddressCounter column;
        AddressCounter page;
        std::optional<int> modifying_from;  ///< The column at which a read-modify-write began.
    };

    /// The RAM starts as noise.
    PagedController(Size glass, Size ram, Noise noise);
    /// They go before those that it has.
    void add_commands(std::span<const CommandSpec> rows) {
        commands_.insert(commands_.begin(), rows.begin(), rows.end());
    }

    /// Acts on the command in `reader_`, which is complete.
    virtual void execute();
    /// Moves on after a data byte.
    virtual void step() = 0;
    virtual int addressed_column() const { return scan_.column.at; }
    // Where a column and a row of the glass lie in the RAM. Nothing for a row that is not driven.
    virtual int ram_column(int x) const { return x; }
    virtual std::optional<int> ram_row(int y) const { return y; }
    /// Why the glass is not driven, with the remedy; empty if it is.
    virtual std::string why_dark() const { return scan_.on ? "" : "it is switched off; send command 0xAF"; }

    /// Moves a page by one column towards the end of the RAM, or towards its start. What falls off comes round.
    void rotate_page(int page, bool towards_end);
    bool was_written() const { return was_written_; }

    const Size glass_;
    const Size ram_size_;
    Scan scan_;
    std::uint8_t fetched_ = 0;  ///< A data read gives what the one before it fetched.

private:
    /// kNoCell beyond the RAM, where writes are lost and reads give 0.
    Cell cell(int column, int page) const;

    std::vector<CommandSpec> commands_;
    std::vector<std::uint8_t> ram_;
    bool was_written_ = false;
};

}  // namespace boardless

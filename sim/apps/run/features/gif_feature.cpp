#include <algorithm>
#include <optional>

#include "sim/apps/run/run_feature.hpp"
#include "sim/support/input_error.hpp"
#include "sim/support/picture/gif.hpp"

namespace boardless {
namespace {

constexpr int kWantedSide = 512;
/// A bus that has paused for this long is taken to be between redraws.
constexpr Time kPause = kMillisecond;

class GifFeature : public RunFeature {
public:
    void declare(Flags& flags) override {
        flags.path("--gif", "FILE.gif", path_, "Save the first display as an animation");
    }

    std::vector<OutputFile> outputs() const override { return {{"--gif", path_, OutputKind::Animation}}; }

    std::string_view bars_rewinding() const override { return path_.empty() ? "" : "--gif"; }

    void attach(Board& board) override {
        if (path_.empty()) {
            return;
        }
        display_ = board.first_display();
        if (display_ == nullptr) {
            throw InputError("--gif needs a display, and the board has none");
        }
        const Picture picture = display_->picture();
        writer_.reset();
        writer_.emplace(path_, std::clamp(kWantedSide / std::max(picture.width, picture.height), 1, 16));
        writer_->add(picture, board.now());
        frame_time_ = board.now() + GifWriter::kShortestFrame;
        next_tick_ = frame_time_;
        shown_write_ = display_->last_write();
    }

    Time next_tick() const override { return next_tick_; }

    // A frame that falls into a redraw waits for its end, for up to half a frame.
    void tick(Session& session) override {
        Board& board = session.board();
        const Time now = board.now();
        if (display_->last_write() + kPause > now && now < frame_time_ + GifWriter::kShortestFrame / 2) {
            next_tick_ = now + kPause;
            return;
        }
        if (display_->last_write() != shown_write_) {
            shown_write_ = display_->last_write();
            writer_->add(display_->picture(), frame_time_);
        }
        frame_time_ += GifWriter::kShortestFrame;
        next_tick_ = frame_time_;
    }

    bool finish(Board& board, nlohmann::ordered_json& /*report*/) override {
        if (writer_) {
            writer_->add(display_->picture(), board.now());
            writer_->finish(board.now());
        }
        return true;
    }

private:
    std::filesystem::path path_;
    std::optional<GifWriter> writer_;
    const Display* display_ = nullptr;
    Time frame_time_ = 0;
    Time next_tick_ = kNever;
    Time shown_write_ = 0;
};

}  // namespace

std::unique_ptr<RunFeature> make_gif_feature() {
    return std::make_unique<GifFeature>();
}

}  // namespace boardless

#include <optional>
#include "sim/apps/run/flags.hpp"
#include "sim/apps/run/run_feature.hpp"
#include "sim/support/files.hpp"
#include "sim/support/input_error.hpp"
#include "sim/tools/sound/microphone.hpp"

namespace boardless {
namespace {

class WavFeature : public RunFeature {
public:
    void declare(Flags& flags) override { flags.path("--wav", "FILE.wav", path_, "Save the buzzers' sound"); }
    std::vector<OutputFile> outputs() const override { return {{"--wav", path_, OutputKind::Sound}}; }

    std::string_view bars_rewinding() const override { return path_.empty() ? "" : "--wav"; }

    void attach(Board& board) override {
        if (path_.empty()) {
            return;
        }
        if (!microphone_.emplace(board).hears_any()) {
            throw InputError("--wav needs a part of type buzzer, and the board has none");
        }
        file_.emplace(path_);
        bytes_ = 0;
        write_heading(kMostBytes);
        next_tick_ = kSecond;
    }

    Time next_tick() const override { return next_tick_; }

    void tick(Session& session) override {
        write_samples(session.board().now());
        next_tick_ += kSecond;
    }

    bool finish(Board& board, nlohmann::ordered_json& /*report*/) override {
        if (file_) {
            write_samples(board.now());
            // A pipe keeps the first heading, which says that the length is open.
            if (file_->stream().tellp() > 0) {
                file_->stream().seekp(0);
                write_heading(bytes_);
            }
            file_->commit();
        }
        return true;
    }

private:
    static constexpr std::uint32_t kMostBytes = 0xFFFFFF00;  // The format's limit: 13 hours.

    template <typename Item>
    void put(std::span<const Item> items) {
        file_->stream().write(reinterpret_cast<const char*>(items.data()),
                              static_cast<std::streamsize>(items.size_bytes()));
    }

    void write_heading(std::uint32_t data_bytes) {
        constexpr std::uint32_t kRate = Microphone::kSampleRate;
        const auto chunk = [&](const char* name, std::initializer_list<std::uint32_t> words) {
            file_->stream() << name;
            put<std::uint32_t>(words);
        };
        chunk("RIFF", {36 + data_bytes});
        // PCM in one channel; the rates of samples and of bytes; 2 bytes and 16 bits a sample.
        chunk("WAVEfmt ", {16, 0x0001'0001, kRate, 2 * kRate, 0x0010'0002});
        chunk("data", {data_bytes});
    }

    void write_samples(Time now) {
        const std::vector<std::int16_t> samples = microphone_->take(now);
        if (bytes_ + 2 * samples.size() <= kMostBytes) {
            put<std::int16_t>(samples);
            bytes_ += 2 * samples.size();
        }
    }

    std::filesystem::path path_;
    std::optional<Microphone> microphone_;
    std::optional<AtomicFile> file_;
    std::uint32_t bytes_ = 0;
    Time next_tick_ = kNever;
};

}  // namespace

std::unique_ptr<RunFeature> make_wav_feature() {
    return std::make_unique<WavFeature>();
}

}  // namespace boardless

// Pupil's core for other programs. This header needs only C++17, and no header of Qt or LibTorch.
#pragma once

#include <pupil/export.h>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace pupil {

/// Trains and uses models of images, as pupil-cli does. Text is UTF-8. A failure throws std::runtime_error,
/// whose message names the file, the cause and the remedy.
///
/// Make the first one on the main thread, after the program's own QCoreApplication if it has one.
class PUPIL_EXPORT Engine {
public:
    struct Trained {
        std::filesystem::path model;
        /// "accuracy", "f1", "balanced_accuracy", "false_alarm_rate", "rmse" or "distance".
        std::string measure;
        double score = 0; ///< On the validation images.
    };

    struct Answer {
        std::filesystem::path picture;
        std::vector<std::string> labels;
        std::map<std::string, double> probabilities;
        std::optional<double> value; ///< From a model that predicts a number.
        std::string problem;         ///< Why the image could not be read. Then it has no answer.
    };

    /// Called from any thread. `total` is 0 while it is unknown. Returning false cancels the work, which
    /// throws.
    using Observer = std::function<bool(const std::string& stage, std::int64_t done, std::int64_t total)>;

    /// `programs` is the folder of pupil-cli, which checks GPUs and runs workers.
    explicit Engine(Observer observer = {}, const std::filesystem::path& programs = PUPIL_PROGRAM_DIR);

    /// `data` is a folder or a project, which is only read. `settings` is JSON, like a run's config.json.
    [[nodiscard]] Trained train(const std::filesystem::path& data, const std::filesystem::path& run,
                                const std::string& settings = "{}") const;

    /// Each path is an image, or a folder of them.
    [[nodiscard]] std::vector<Answer> predict(const std::filesystem::path& model,
                                              const std::vector<std::filesystem::path>& paths) const;

private:
    struct State;
    std::shared_ptr<State> m_state;
};

} // namespace pupil

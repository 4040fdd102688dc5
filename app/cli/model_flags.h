#pragma once

#include "app/cli/flags.h"
#include "core/task/predictor.h"

namespace pupil {
class Classifier;
}

namespace pupil::cli {

/// MODEL, and the flags that change its answers.
struct ModelFlags {
    QString path;
    QString device = "auto";
    AnswerOptions answers;

    [[nodiscard]] std::unique_ptr<Predictor> open(Job& job) const;
    [[nodiscard]] Classifier openClassifier(Job& job) const; ///< Throws an Error for any other model.
};

enum class ModelUse { File, Answers };
[[nodiscard]] std::shared_ptr<ModelFlags> addModelFlags(CLI::App& app, ModelUse use);

} // namespace pupil::cli

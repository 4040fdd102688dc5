#pragma once

#include "core/vision/image_set.h"
#include "core/vision/model_card.h"

#include <ATen/core/Tensor.h>

namespace pupil {

/// What takes a probe's scores to logits: a slope and an offset for each output.
struct ScoreLines {
    at::Tensor slopes;
    at::Tensor offsets;

    [[nodiscard]] at::Tensor logitsOf(const at::Tensor& scores) const;
};

/// By how much a loss has fallen on the same images, and the standard error of that.
struct Gain {
    Gain(const at::Tensor& before, const at::Tensor& after);

    double mean = 0;
    double error = 0;
};

/// The labels of some examples, be they classes or numbers, as a linear probe is fitted and judged by them.
class Targets {
public:
    Targets(QList<Example> examples, ModelCard card);

    [[nodiscard]] const QList<Example>& examples() const { return m_examples; }
    [[nodiscard]] const at::Tensor& wanted() const {
        return m_wanted;
    } ///< Examples x outputs, to regress on.
    /// Examples with the same number are held out together. They are the dataset's clusters, unless most
    /// classes have only one.
    [[nodiscard]] const std::vector<int>& families() const { return m_families; }

    /// From held-out scores. With `favoursRare`, each class counts alike.
    [[nodiscard]] ScoreLines calibration(const at::Tensor& scores, bool favoursRare) const;
    // One for each example that can be judged: a class with a single family is unknown while that is held
    // out.
    [[nodiscard]] at::Tensor losses(const at::Tensor& logits) const;
    [[nodiscard]] at::Tensor errors(const at::Tensor& logits) const; ///< 0 or 1, or a squared error.

    [[nodiscard]] double guessingError() const; ///< The mean error of the best constant answer.
    [[nodiscard]] double meanRecall(const at::Tensor& logits) const; ///< With one class for each image.
    [[nodiscard]] Metrics metrics(const at::Tensor& logits) const;

private:
    [[nodiscard]] std::vector<int64_t> examplesWithPeers() const;
    [[nodiscard]] ScoreLines linesForOneClass(const at::Tensor& scores, bool favoursRare) const;
    [[nodiscard]] ScoreLines linesForSeveral(const at::Tensor& scores, bool favoursRare) const;

    QList<Example> m_examples;
    ModelCard m_card;
    at::Tensor m_truth; ///< 0 or 1 for each class, or the standardised number.
    at::Tensor m_wanted;
    std::vector<int> m_families;
    at::Tensor m_judged; ///< Positions.
};

} // namespace pupil

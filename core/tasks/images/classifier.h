#pragma once

#include "core/metrics/evaluation.h"
#include "core/tasks/images/model_card.h"

#include <memory>

namespace pupil {

class ImageModel;

struct Prediction {
    QString path;
    QList<double> probabilities; ///< In the order of the model's classes.
    QStringList labels; ///< The likeliest class, or for a multi-label model all that reach its threshold.

    [[nodiscard]] qsizetype best() const {
        return std::ranges::max_element(probabilities) - probabilities.begin();
    }
};

struct Predictions {
    QList<Prediction> answers;
    QList<Unreadable> unreadable;
};

/// A trained model, ready to use. Copies share it, and any thread may use one.
class Classifier {
public:
    explicit Classifier(const QByteArray& fileBytes, const QString& device = "cpu");
    [[nodiscard]] static Classifier open(const QString& path, const QString& device = "cpu");
    void save(const QString& path) const;

    [[nodiscard]] const ModelCard& card() const;
    /// Each path is a picture, or a folder to search for pictures. Throws an Error if none can be read.
    [[nodiscard]] Predictions predict(const QStringList& paths, Job& job) const;
    /// On the items whose class the model knows. Throws an Error if there are none.
    [[nodiscard]] Evaluation evaluate(const Dataset& dataset, std::optional<Split> only, Job& job) const;

private:
    std::shared_ptr<ImageModel> m_model;
};

/// The model's own label rule if it finds as many of the model's classes as the proposed one.
[[nodiscard]] DatasetRules rulesFor(const ModelCard& card, const Scan& scan, DatasetRules rules, Job& job);

/// If this is the data that the model was made from, gives its pictures the split they had then, so that
/// none that was trained on counts as held out.
void restoreSplits(Dataset& dataset, const ModelCard& card);

} // namespace pupil

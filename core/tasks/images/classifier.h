#pragma once

#include "core/models/graph.h"
#include "core/tasks/images/outputs.h"
#include "core/tasks/images/views.h"
#include "core/tasks/prediction.h"

#include <memory>

namespace pupil {

class ImageModel;
class Inference;

struct Predictions {
    QList<Prediction> answers;
    QList<Unreadable> unreadable;
};

/// Each different note of the answers, with the first file that it is about.
[[nodiscard]] QStringList notesOf(const Predictions& predictions);

/// A trained model of pictures' classes or numbers. Copies share its weights, and any thread may use one.
class Classifier {
public:
    explicit Classifier(const QByteArray& fileBytes, const QString& device = "cpu");
    [[nodiscard]] static Classifier open(const QString& path, const QString& device = "cpu");
    [[nodiscard]] Classifier foundAt(const QString& path) const; ///< Knowing the run behind that file of it.
    void save(const QString& path) const;

    [[nodiscard]] const ModelCard& card() const { return m_card; }
    [[nodiscard]] bool hasWeightsOf(const Classifier& other) const { return m_model == other.m_model; }
    /// The same weights with another temperature or threshold. Throws an Error for one that it cannot have.
    [[nodiscard]] Classifier adjusted(std::optional<double> temperature,
                                      std::optional<double> threshold) const;

    [[nodiscard]] Classifier withPolicy(const Policy& policy) const; ///< Throws an Error likewise.

    /// Each path is a picture, or a folder to search for pictures. Throws an Error if none can be read.
    [[nodiscard]] Predictions predict(const QStringList& paths, Job& job, Looks looks = Looks::One) const;
    /// `known`, and the outputs for the other pictures that assess() counts.
    [[nodiscard]] Outputs study(const Dataset& dataset, std::optional<Split> only, Job& job,
                                const Outputs& known = {}, Looks looks = Looks::One) const;

    struct Answer {
        Prediction prediction;
        cv::Mat vector;     ///< As in Outputs.
        QList<QRect> tiles; ///< As in Outputs.
    };
    /// Answers for one picture after another, on one thread, and is quicker from the second on.
    class Reader {
    public:
        explicit Reader(const Classifier& classifier);
        [[nodiscard]] Answer read(const Views& views) const;

    private:
        std::shared_ptr<ImageModel> m_model;
        ModelCard m_card;
        cv::Mat m_familiar;
        std::shared_ptr<Inference> m_inference;
    };
    /// How much each part of a view speaks for a class, or how far it is from normal, as a small map of
    /// floats from 0 to 1.
    [[nodiscard]] cv::Mat heatOf(const cv::Mat& view, int label) const;

    /// From `input`, the planes from 0 to 1 with the channels first, to the probabilities or the number in
    /// its last node. The batch of a model of tiles is the tiles of one picture, and gives one row.
    [[nodiscard]] Graph graph(const std::string& input) const;
    /// Only the network, with the temperature worked into its last layer.
    [[nodiscard]] QByteArray weightBytes(const QJsonObject& metadata) const;

private:
    std::shared_ptr<ImageModel> m_model;
    ModelCard m_card;
};

} // namespace pupil

#pragma once

#include "core/nn/graph.h"
#include "core/task/prediction.h"
#include "core/task/predictor.h"
#include "core/vision/outputs.h"
#include "core/vision/views.h"

#include <memory>

namespace pupil {

class ImageModel;
class Inference;

struct Predictions {
    QList<Prediction> answers;
    QList<Unreadable> unreadable;
};

/// The trained model of a VisionTask. Copies share its weights.
class Classifier : public Predictor {
public:
    explicit Classifier(const QByteArray& fileBytes, const QString& device = "cpu");
    [[nodiscard]] static Classifier open(const QString& path, const QString& device = "cpu");

    [[nodiscard]] const TaskDefinition& task() const override;
    void save(const QString& path) const override;
    void locate(const QString& path) override;
    void adjust(const AnswerOptions& options) override; ///< Test-time augmentation is for the next three.
    [[nodiscard]] Evaluation validate(const TrainingData& data, const QByteArray& known,
                                      Job& job) const override;
    [[nodiscard]] Evaluation evaluate(DataSource& source, std::optional<Split> only, Job& job) const override;
    [[nodiscard]] Summary predict(const PredictRequest& request, Job& job) const override;
    [[nodiscard]] Summary exportTo(const ExportRequest& request, Job& job) const override;
    [[nodiscard]] bool exportsForImages(const ExportRequest& request) const override;
    [[nodiscard]] bool givesMasks() const override;

    [[nodiscard]] Looks looks() const { return m_looks; } ///< As adjust() has left them.
    [[nodiscard]] const ModelCard& card() const { return m_card; }
    [[nodiscard]] bool hasWeightsOf(const Classifier& other) const { return m_model == other.m_model; }
    /// The same weights with another temperature or threshold. Throws an Error for one that it cannot have.
    [[nodiscard]] Classifier adjusted(std::optional<double> temperature,
                                      std::optional<double> threshold) const;

    [[nodiscard]] Classifier withLimitShift(double shift) const;     ///< Throws an Error likewise.
    [[nodiscard]] Classifier withPolicy(const Policy& policy) const; ///< Throws an Error likewise.

    /// The classes of those names, for Policy::watched, or with none the one that its task looks for. Throws
    /// an Error if there is no such class.
    [[nodiscard]] QList<int> watchedAmong(const QStringList& names) const;

    /// Each path is an image, or a folder to search for images. Throws an Error if none can be read.
    [[nodiscard]] Predictions predict(const QStringList& paths, Job& job, Looks looks = Looks::One) const;
    /// `known`, and the outputs for the other images that assess() counts.
    [[nodiscard]] Outputs infer(const Dataset& dataset, std::optional<Split> only, Job& job,
                                const Outputs& known = {}, Looks looks = Looks::One) const;

    struct Answer {
        Prediction prediction;
        cv::Mat vector;     ///< As in Outputs.
        QList<QRect> tiles; ///< As in Outputs.
    };
    /// Answers for one image after another, on one thread, and is quicker from the second on.
    [[nodiscard]] std::unique_ptr<ImageReader> imageReader() const override;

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
    /// How much each part of a view speaks for a class, as a small map of floats from 0 to 1. With no class,
    /// an anomaly model gives PatchBank::levelsOf(), which can be compared between images.
    [[nodiscard]] cv::Mat heatOf(const cv::Mat& view, std::optional<int> label) const;

    /// From `input`, the planes from 0 to 1 with the channels first, to the probabilities or the number in
    /// its last node. The batch of a model of tiles is the tiles of one image, and gives one row.
    [[nodiscard]] Graph graph(const std::string& input, Graph graph = {}) const; ///< Goes on from `graph`.
    [[nodiscard]] Classifier withInt8Weights() const; ///< On the CPU. See roundToInt8().
    /// Only the network, with the temperature worked into its last layer.
    [[nodiscard]] QByteArray weightBytes(const QJsonObject& metadata) const;

private:
    std::shared_ptr<ImageModel> m_model;
    ModelCard m_card;
    Looks m_looks = Looks::One;
};

} // namespace pupil

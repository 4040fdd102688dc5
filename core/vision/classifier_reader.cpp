#include "core/task/image_reader.h"
#include "core/vision/predictions.h"

namespace pupil {
namespace {

class ClassifierReader : public ImageReader {
public:
    explicit ClassifierReader(const Classifier& classifier)
        : m_card(classifier.card()), m_reader(classifier) {}

    [[nodiscard]] QStringList classes() const override { return m_card.classes; }
    [[nodiscard]] Exposure exposure() const override { return m_card.framing.exposure; }
    [[nodiscard]] std::function<Prediction()> take(const QString& file) const override {
        return [this, views = viewsOf(file, m_card, Looks::One)] { return m_reader.read(views).prediction; };
    }
    [[nodiscard]] Prediction read(const cv::Mat& pixels) const override {
        return m_reader.read(viewsOf(exposedImage(pixels, m_card.framing.exposure), m_card, Looks::One))
            .prediction;
    }

    [[nodiscard]] QStringList headers() const override { return predictionHeaders(m_card); }
    [[nodiscard]] QByteArray lineOf(const Prediction& answer, const QStringList& more) const override {
        return predictionLine(answer, m_card, more);
    }
    [[nodiscard]] QByteArray lineOf(const Unreadable& file, const QStringList& more) const override {
        return predictionLine(file, m_card, more);
    }

private:
    ModelCard m_card;
    Classifier::Reader m_reader;
};

} // namespace

std::unique_ptr<ImageReader> Classifier::imageReader() const {
    return std::make_unique<ClassifierReader>(*this);
}

} // namespace pupil

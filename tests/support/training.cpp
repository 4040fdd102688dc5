#include "tests/support/training.h"

#include "core/vision/classifier.h"

namespace pupil::test {

Settings quickConfig(const QJsonObject& changes) {
    const QJsonObject quick{{"weights", noWeights}, {"size", 32},      {"batch_size", 8},
                            {"epochs", 2},          {"device", "cpu"}, {"precision", "fp32"}};
    return withJson(withJson(Settings(), quick), changes);
}

ClassEvaluation evaluate(const QString& modelPath, const Dataset& dataset, std::optional<Split> only) {
    Job job;
    const Classifier classifier = Classifier::open(modelPath);
    return assess(classifier.infer(dataset, only, job), dataset, classifier.card(), only).evaluation;
}

} // namespace pupil::test

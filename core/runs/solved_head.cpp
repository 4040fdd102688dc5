#include "core/runs/solved_head.h"

#include "core/features/calibration.h"
#include "core/imaging/decode.h"
#include "core/tasks/images/picture_set.h"
#include "core/vectors/matrix.h"

namespace pupil {
namespace {

void requireFeatures(const Dataset& dataset, const Features& features) {
    for (const Item& item : dataset.items) {
        if (features.rowOf(item) < 0) {
            std::ignore = decodePicture(dataset.fileOf(item)); // has the better words if it is unreadable
            throw Error(tr("The file has changed since the folder was scanned."),
                        tr("Scan the folder again."))
                .about(dataset.fileOf(item));
        }
    }
}

/// The backbone's own output, which is what the head will get.
Features unnormalised(Features features) {
    features.vectors = features.vectors.clone();
    for (int i = 0; i < features.vectors.rows; ++i) {
        features.vectors.row(i) *= features.lengths[i];
    }
    return features;
}

/// The discriminant takes classes to be equally common, and the calibration takes yes and no as they come.
double priorOf(const ClassInfo& info, const Dataset& dataset, bool balance) {
    const double share = static_cast<double>(info.count(Split::Train)) / dataset.count(Split::Train);
    return std::log((dataset.multiLabel ? 1 : share) * (balance ? balancingWeight(info, dataset) : 1));
}

} // namespace

Dataset picturesOfRun(Dataset dataset) {
    dataset.items.removeIf([](const Item& item) { return !item.isUsed() || item.split == Split::Test; });
    return dataset;
}

EmbeddingConfig embeddingFor(const TrainingConfig& config, int size) {
    return {.model = config.model,
            .weights = config.weights,
            .size = size,
            .resize = config.resize,
            .device = config.device};
}

SolvedHead solveHead(const Dataset& dataset, const TrainingConfig& config, const ModelCard& card, Job& job) {
    const Dataset used = picturesOfRun(dataset);
    const Features features = unnormalised(embed(used, embeddingFor(config, card.framing.size), job));
    requireFeatures(used, features);

    job.report(tr("Solving the head"));
    Dataset training = used;
    training.items.removeIf([](const Item& item) { return item.split != Split::Train; });
    const Examples examples(training, features);
    const Discriminant discriminant(examples, features, job);
    const Calibration calibration(examples, discriminant.heldOutScores());

    const auto classes = static_cast<int>(card.classes.size());
    SolvedHead head{.weights = cv::Mat(classes, features.vectors.cols, CV_32F),
                    .biases = cv::Mat(1, classes, CV_32F)};
    for (int i = 0; i < classes; ++i) {
        const ClassInfo& info = dataset.classes[examples.classes[i]];
        const auto output = static_cast<int>(card.classes.indexOf(info.name));
        const Calibration::Line line = calibration.toLogit(i);
        head.weights.row(output) = discriminant.fit().weights.row(i) * line.slope;
        head.biases.at<float>(output) =
            static_cast<float>(discriminant.fit().offsets.at<float>(i) * line.slope + line.offset +
                               priorOf(info, dataset, config.balance));
    }

    // In the pictures' order: that of the features depends on what was cached.
    std::vector<int> rows;
    for (const Item& item : used.items) {
        head.outputs.rows[item.hash] = static_cast<int>(rows.size());
        rows.push_back(features.rowOf(item));
    }
    head.outputs.vectors = gather(features.vectors, rows);
    head.outputs.logits = Discriminant::Fit{head.weights, head.biases}.scores(head.outputs.vectors);
    normaliseRows(head.outputs.vectors);
    return head;
}

} // namespace pupil

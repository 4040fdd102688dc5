#include "core/tasks/classify/linear_probe.h"

#include "core/base/files.h"
#include "core/dataset/stack_scan.h"
#include "core/embeddings/calibration.h"
#include "core/task/matrices.h"
#include "core/tasks/classify/contrasts.h"
#include "core/vectors/matrix.h"

namespace pupil {
namespace {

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

LinearProbe discriminantHead(const Dataset& training, const Features& features, const ModelCard& card,
                             Job& job) {
    const Examples examples(training, features);
    const Discriminant discriminant(examples, features, job);
    const Calibration calibration(examples, discriminant.heldOutScores());

    const auto classes = static_cast<int>(card.classes.size());
    LinearProbe head{.weights = cv::Mat(classes, features.vectors.cols, CV_32F),
                     .biases = cv::Mat(1, classes, CV_32F)};
    for (int i = 0; i < classes; ++i) {
        const ClassInfo& info = training.classes[examples.classes[i]];
        const auto output = static_cast<int>(card.classes.indexOf(info.name));
        const Calibration::Line line = calibration.toLogit(i);
        head.weights.row(output) = discriminant.fit().weights.row(i) * line.slope;
        head.biases.at<float>(output) =
            static_cast<float>(discriminant.fit().offsets.at<float>(i) * line.slope + line.offset +
                               priorOf(info, training, card.isBalanced));
    }
    return head;
}

/// Ridge regression, with the penalty under which each image is best predicted from the others.
LinearProbe ridgeHead(const Dataset& training, const Features& features, const ModelCard& card, Job& job) {
    std::vector<int> rows;
    std::vector<double> numbers;
    for (const Example& example : examplesFor(training, card, Split::Train)) {
        rows.push_back(features.rows[example.hash]);
        numbers.push_back(card.scale.value_or(Scale()).standard(example.value));
    }
    const cv::Mat vectors = gather(features.vectors, rows);
    const at::Tensor mean = asTensor(vectors).mean(0);
    const at::Tensor centred = asTensor(vectors).sub_(mean);
    const at::Tensor level = at::tensor(numbers).mean().to(at::kFloat);
    const at::Tensor wanted = at::tensor(numbers).to(at::kFloat).unsqueeze(1) - level;
    const auto [values, axes] = at::linalg_eigh(centred.t().matmul(centred).to(at::kDouble));
    job.yield();
    const at::Tensor along = centred.matmul(axes.to(at::kFloat));
    const at::Tensor penalties = at::logspace(-3, 3, 25) * values.mean().clamp_min(1e-20).item();
    const at::Tensor shrinking = (values.clamp_min(0).to(at::kFloat).unsqueeze(1) + penalties).reciprocal();
    const at::Tensor solutions = along.t().matmul(wanted) * shrinking;
    const at::Tensor leverage = along.square().matmul(shrinking) + 1.0 / static_cast<double>(rows.size());
    const at::Tensor errors =
        ((wanted - along.matmul(solutions)) / (1 - leverage).clamp_min(1e-6)).square().mean(0);
    const at::Tensor weights =
        axes.to(at::kFloat).matmul(solutions.select(1, errors.argmin().item<int64_t>()));
    return {.weights = toMatrix(weights.unsqueeze(0)),
            .biases = toMatrix((level - weights.dot(mean)).view({1, 1}))};
}

LinearProbe headFor(const Dataset& training, Features features, const ModelCard& card, Job& job) {
    const auto solve = [&] {
        return card.scale ? ridgeHead(training, features, card, job)
                          : discriminantHead(training, features, card, job);
    };
    if (card.framing.exposure.passes() == 1) {
        return solve();
    }
    const cv::Mat factors = passFactors(training, features, card);
    features.vectors = toMatrix(asTensor(features.vectors) * asTensor(factors));
    LinearProbe head = solve();
    asTensor(head.weights).mul_(asTensor(factors));
    return head;
}

} // namespace

Dataset imagesOfRun(Dataset dataset) {
    dataset.items.removeIf([](const Item& item) { return !item.isUsed() || item.split == Split::Test; });
    return dataset;
}

EmbeddingConfig embeddingFor(const Settings& settings, const Framing& framing) {
    return {.model = backboneOf(settings).key,
            .weights = settings.training.weights,
            .framing = framing,
            .device = settings.machine.device,
            .seed = settings.training.seed};
}

LinearProbe fitLinearProbe(const Dataset& dataset, const Settings& settings, const ModelCard& card,
                           Job& job) {
    const Dataset used = imagesOfRun(dataset);
    const Features features = unnormalised(embed(used, embeddingFor(settings, card.framing), job));
    requireFeatures(used, features, card.framing);

    job.report(tr("Fitting the linear probe"));
    Dataset training = used;
    training.items.removeIf([](const Item& item) { return item.split != Split::Train; });
    LinearProbe head = headFor(training, features, card, job);

    // In the images' order: that of the features depends on what was cached.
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

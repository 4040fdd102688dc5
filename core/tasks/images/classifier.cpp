#include "core/tasks/images/classifier.h"

#include "core/base/files.h"
#include "core/imaging/decode.h"
#include "core/jobs/prefetcher.h"
#include "core/tasks/images/image_model.h"
#include "core/vectors/matrix.h"

#include <QDir>

namespace pupil {
namespace {

QStringList picturesAt(const QStringList& paths, QList<Unreadable>& unreadable, Job& job) {
    QStringList files;
    for (const QString& path : paths) {
        if (!QFileInfo(path).isDir()) {
            files << path;
            continue;
        }
        const QDir folder(path);
        const Listing listing = listFiles(path, job);
        for (const QString& file : listing.files) {
            if (looksLikePicture(folder.filePath(file))) {
                files << folder.filePath(file);
            }
        }
        for (const Unreadable& entry : listing.unreadable) {
            unreadable.append({.path = folder.filePath(entry.path), .reason = entry.reason});
        }
    }
    return files;
}

Error whyNothing(const QStringList& paths, const QList<Unreadable>& unreadable) {
    if (unreadable.isEmpty()) {
        return Error(tr("There are no pictures here."), tr("Choose pictures, or a folder of them."))
            .about(paths.value(0));
    }
    return Error(tr("No picture could be read."), unreadable.first().reason).about(unreadable.first().path);
}

void conclude(Prediction& answer, std::span<const float> logits, const ModelCard& card) {
    answer.probabilities = card.threshold ? sigmoids(logits) : softmax(logits);
    for (qsizetype i = 0, best = answer.best(); i < card.classes.size(); ++i) {
        if (card.threshold ? answer.probabilities[i] >= *card.threshold : i == best) {
            answer.labels << card.classes[i];
        }
    }
}

} // namespace

Classifier::Classifier(const QByteArray& fileBytes, const QString& device)
    : m_model(ImageModel::fromBytes(fileBytes)) {
    m_model->moveTo(device);
}

Classifier Classifier::open(const QString& path, const QString& device) {
    try {
        return Classifier(readTensorFile(path), device);
    } catch (const Error& error) {
        throw error.about(path);
    }
}

void Classifier::save(const QString& path) const {
    writeFile(path, m_model->toBytes());
}

const ModelCard& Classifier::card() const {
    return m_model->card();
}

Predictions Classifier::predict(const QStringList& paths, Job& job) const {
    Predictions result;
    const QStringList files = picturesAt(paths, result.unreadable, job);
    const Pipeline pipeline(card().framing);
    const int batchSize = m_model->inferenceBatchSize();
    Prefetcher<cv::Mat> inputs({.end = files.size(), .ahead = 2 * batchSize},
                               [&](qint64 i) { return pipeline.render(pipeline.presize(files[i])); });
    Inference inference(*m_model);
    std::vector<cv::Mat> batch;
    for (qsizetype i = 0; i < files.size(); ++i) {
        job.report(tr("Predicting"), i, files.size());
        try {
            batch.push_back(inputs.take());
            result.answers.append({.path = files[i]});
        } catch (const Error& error) {
            result.unreadable.append({.path = files[i], .reason = error.reason()});
        }
        if (std::ssize(batch) == batchSize || (i + 1 == files.size() && !batch.empty())) {
            auto answer = result.answers.end() - std::ssize(batch);
            const cv::Mat logits = inference.logits(std::exchange(batch, {}));
            for (int row = 0; row < logits.rows; ++row) {
                conclude(*answer++, rowOf(logits, row), card());
            }
        }
    }
    if (result.answers.isEmpty()) {
        throw whyNothing(paths, result.unreadable);
    }
    return result;
}

Evaluation Classifier::evaluate(const Dataset& dataset, std::optional<Split> only, Job& job) const {
    const QList<Example> examples = examplesOf(dataset, card().classes, only);
    if (!card().threshold &&
        std::ranges::any_of(examples, [](const Example& example) { return example.labels.size() != 1; })) {
        throw Error(tr("Some pictures have several labels, and the model gives each picture one."),
                    tr("Label them with one class each."))
            .about(dataset.root);
    }
    PictureSet pictures(examples, Pipeline(card().framing), {});
    if (pictures.size() == 0) {
        throw Error(fill(tr("No picture%1 has one of the model's classes, which are %2."),
                         only ? fill(tr(" in the %1 split"), keyOf(splitChoices, *only)) : QString(),
                         quotedList(card().classes)),
                    tr("Check the folder, the labelling rule and the split."))
            .about(dataset.root);
    }
    return Inference(*m_model).evaluate(pictures, defaultLoaderThreads(), job);
}

DatasetRules rulesFor(const ModelCard& card, const Scan& scan, DatasetRules rules, Job& job) {
    const auto known = [&] { return examplesOf(makeDataset(scan, rules, job), card.classes, {}).size(); };
    const qsizetype byProposal = known();
    rules.labels = card.labelRule;
    rules.labels = known() >= byProposal ? rules.labels : std::nullopt;
    return rules;
}

void restoreSplits(Dataset& dataset, const ModelCard& card) {
    const auto known = std::ranges::count_if(
        dataset.items, [&](const Item& item) { return card.splits.contains(item.path); });
    if (2 * known >= card.splits.size()) {
        for (Item& item : dataset.items) {
            item.split = card.splits.value(item.path, item.split);
        }
        dataset.recount();
    }
}

} // namespace pupil

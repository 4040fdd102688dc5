#include "core/tasks/detect/detector.h"

#include "core/annotations/boxes.h"
#include "core/distributed/packing.h"
#include "core/jobs/prefetcher.h"
#include "core/runs/run_index.h"
#include "core/task/data_source.h"
#include "core/task/image_reader.h"
#include "core/task/image_task.h"
#include "core/task/model_file.h"
#include "core/task/registry.h"
#include "core/task/scoring.h"
#include "core/tasks/detect/finder.h"
#include "core/tasks/detect/object_files.h"
#include "core/tasks/detect/onnx_export.h"
#include "core/tasks/detect/settings.h"
#include "core/tasks/detect/windows.h"
#include "core/vision/seen.h"
#include "core/vision/unreadable.h"

namespace pupil {
namespace {

/// One image ahead: a large one takes much memory, and far longer to search than to decode.
Prefetcher<Image> decoderOf(const QStringList& files, const Finder& finder) {
    return {{.end = files.size(), .threads = 1, .ahead = 1},
            [&](qint64 i) { return finder.decode(files[i]); }};
}

Error nothingToFind(const Dataset& dataset) {
    const bool knowsSome = std::ranges::any_of(dataset.items, &Item::isLearnt);
    return Error(knowsSome
                     ? tr("Apart from those that the model has learnt from, none of these images has a box.")
                     : tr("None of these images has a box."),
                 tr("Evaluate it on other annotated images, or choose another split (--only)."),
                 Error::Kind::TooLittleData)
        .about(dataset.root);
}

} // namespace

class Detector::Reader : public ImageReader {
public:
    explicit Reader(const Detector& model) : m_model(model), m_finder(model.m_network) {}

    [[nodiscard]] QStringList classes() const override { return m_model.m_card.classes; }
    [[nodiscard]] Exposure exposure() const override { return m_model.m_card.framing.exposure; }
    [[nodiscard]] std::function<Prediction()> take(const QString& file) const override {
        return [this, image = m_finder.decode(file)] { return answerFor(image); };
    }
    [[nodiscard]] Prediction read(const cv::Mat& pixels) const override {
        return answerFor(exposedImage(pixels, m_model.m_card.framing.exposure));
    }

    [[nodiscard]] QStringList headers() const override { return countHeaders(classes()); }
    [[nodiscard]] QByteArray lineOf(const Prediction& answer, const QStringList& more) const override {
        return countLine(answer, classes(), more);
    }
    [[nodiscard]] QByteArray lineOf(const Unreadable& file, const QStringList& more) const override {
        return countLine({.path = file.path, .note = file.reason}, classes(), more);
    }

private:
    [[nodiscard]] Prediction answerFor(const Image& image) const {
        Job job;
        return m_model.counted(m_finder.find(image, job));
    }

    Detector m_model;
    mutable Finder m_finder;
};

Detector::Detector(const QByteArray& fileBytes, const QString& device) {
    const TensorFile file = parseTensors(fileBytes);
    m_card = detectorCardFrom(descriptionIn(file.metadata).json);
    m_network = std::make_shared<DetectionNetwork>(m_card);
    m_network->load(file.tensors);
    m_network->moveTo(device);
}

const TaskDefinition& Detector::task() const {
    return taskNamed(detectKey);
}

Detector Detector::withThreshold(double threshold) const {
    requireWithin(tr("threshold"), threshold, 0, 1);
    Detector changed = *this;
    changed.m_card.threshold = threshold;
    return changed;
}

void Detector::save(const QString& path) const {
    writeTensors(path, {.tensors = m_network->state(), .metadata = metadataFor(detectKey, toJson(m_card))});
}

void Detector::locate(const QString& path) {
    m_card.provenance.run = runBehind(path, m_card.provenance.fingerprint);
}

void Detector::adjust(const AnswerOptions& options) {
    Predictor::adjust({.temperature = options.temperature, .augments = options.augments});
    *this = withThreshold(options.minScore.value_or(options.threshold.value_or(m_card.threshold)));
}

Prediction Detector::counted(Prediction answer) const {
    const QList<Box> boxes = scoringAtLeast(answer.objects.value_or(QList<Box>()), m_card.threshold);
    answer.objects = boxes;
    answer.labels.clear();
    for (qsizetype label = 0; const int count : countsOf(boxes, m_card.classes.size())) {
        answer.labels << QStringList(count > 0 ? 1 : 0, fill("%1 × %2", count, m_card.classes[label]));
        ++label;
    }
    answer.labels << QStringList(boxes.isEmpty() ? 1 : 0, tr("no objects"));
    return answer;
}

Detections Detector::detect(const QStringList& paths, double least, Job& job) const {
    Detections result;
    const QStringList files = imagesAt(paths, m_card.framing.exposure.stack, result.unreadable, job);
    Finder finder(m_network);
    Prefetcher<Image> images = decoderOf(files, finder);
    Error::Kind kind = Error::Kind::Missing;
    for (const QString& file : files) {
        job.report(tr("Finding objects"), images.position(), files.size());
        Image image;
        try {
            image = images.take();
            std::ignore = windowsIn(image.fullSize, m_card.sameScale.value_or(m_card.framing));
        } catch (const Error& error) {
            kind = result.unreadable.isEmpty() ? error.kind() : kind;
            result.unreadable.append({.path = file, .reason = error.reason()});
            continue;
        }
        Prediction& answer = result.answers.emplace_back(finder.find(image, job));
        answer.path = file;
        answer.objects.emplace(scoringAtLeast(answer.objects.value_or(QList<Box>()), least)).squeeze();
    }
    return result.answers.isEmpty() ? throw whyNoAnswers(paths, result.unreadable, kind) : result;
}

ObjectReview Detector::review(const Dataset& dataset, std::optional<Split> split, Job& job) const {
    ObjectReview review{.dataset = dataset, .split = split, .classes = m_card.classes + dataset.classNames()};
    review.classes.removeDuplicates();
    review.dataset.exposure = m_card.framing.exposure;
    const auto counts = [split](const Item& item) {
        return item.isTruth() && (split ? item.split == *split : !item.isLearnt);
    };
    QStringList files;
    for (const BoxedExample& example : boxedExamples(dataset, review.classes, counts)) {
        files << example.file;
        review.images.append({.truth = example.boxes});
    }
    if (std::ranges::all_of(review.images,
                            [](const BoxComparison& image) { return image.truth.isEmpty(); })) {
        throw nothingToFind(dataset);
    }
    Finder finder(m_network);
    Prefetcher<Image> images = decoderOf(files, finder);
    for (int i = 0; i < dataset.items.size(); ++i) {
        if (counts(dataset.items[i])) {
            job.report(tr("Finding objects"), review.items.size(), files.size());
            BoxComparison& image = review.images[review.items.size()];
            image.found = finder.find(images.take(), job).objects.value_or(QList<Box>());
            image.cluster = dataset.items[i].cluster;
            review.items << i;
        }
    }
    return review;
}

ObjectReview Detector::review(DataSource& source, std::optional<Split> split) const {
    if (source.options().range || source.options().channels) {
        throw Error(tr("A model reads images with its own intensity range and channels."),
                    tr("Leave out --range and --channels."), Error::Kind::Mismatch);
    }
    const auto inModelsSpelling = [this](const ProjectData& data, Job& /*job*/) {
        DatasetRules rules = data.rules;
        rules.modelClasses = m_card.classes;
        rules.autoGroups = rules.autoGroups && m_card.provenance.splitRule.autoGroups;
        rules.groupPattern =
            rules.groupPattern.isEmpty() ? m_card.provenance.splitRule.groupPattern : rules.groupPattern;
        return rules;
    };
    Dataset dataset = source.imagesFor(
        {.usesBoxes = true, .stack = m_card.framing.exposure.stack, .forFolder = inModelsSpelling});
    const Overlap overlap = restoreSplits(dataset, m_card.provenance, source.job());
    QStringList unknown;
    for (const ClassInfo& info : std::as_const(dataset.classes)) {
        unknown << QStringList(info.total() > 0 && !m_card.classes.contains(info.name) ? 1 : 0, info.name);
    }
    QStringList warnings =
        linesOf(dataset.unreadable) + dataset.labelWarnings + overlapWarnings(dataset, overlap);
    if (!unknown.isEmpty()) {
        warnings << fill(tr("Classes that the model does not know, and whose objects count as missed: %1."),
                         quotedList(unknown));
    }
    source.warn(warnings);
    ObjectReview own = review(dataset, split, source.job());
    own.warnings = warnings;
    return own;
}

Evaluation Detector::validate(const TrainingData& data, const QByteArray& known, Job& job) const {
    const Dataset& dataset = datasetOf(data);
    if (!dataset.hasBoxes) {
        throw foreignModel();
    }
    Evaluation evaluation = evaluationOf(review(dataset, Split::Valid, job), m_card.threshold, job);
    unpack(known, evaluation.headline.loss);
    return evaluation;
}

Evaluation Detector::evaluate(DataSource& source, std::optional<Split> only, Job& job) const {
    const ObjectReview own = review(source, only);
    Evaluation evaluation = evaluationOf(own, m_card.threshold, job);
    evaluation.details.json["warnings"] = QJsonArray::fromStringList(own.warnings);
    evaluation.details.json["metrics"] = QJsonObject{{"valid_loss", QJsonValue()}};
    return evaluation;
}

Summary Detector::predict(const PredictRequest& request, Job& job) const {
    if (!request.folders.isEmpty()) {
        throw Error(tr("A detector gives whole images no class to sort them by."),
                    tr("Save them with their boxes (--annotated)."), Error::Kind::Unsupported);
    }
    const Detections found = detect(request.paths, m_card.threshold, job);
    Summary summary{.warnings = linesOf(found.unreadable)};
    QJsonArray answers;
    for (const Prediction& answer : found.answers) {
        const Summary one = summaryOf(counted(answer), m_card.classes);
        answers << one.json;
        summary.lines << one.lines;
        summary.warnings << QStringList(answer.note.isEmpty() ? 0 : 1, answer.path + ": " + answer.note);
    }
    summary.json = {
        {"predictions", answers}, {"threshold", m_card.threshold}, {"unreadable", jsonOf(found.unreadable)}};
    const qsizetype rows = writeObjectFiles(*this, found, request, job);
    if (!request.csv.isEmpty()) {
        summary.json["rows"] = rows;
    }
    return summary;
}

Summary Detector::exportTo(const ExportRequest& request, Job& job) const {
    if (request.format != ExportRequest::Format::Onnx || request.batchSize.value_or(1) != 1) {
        throw Error(tr("A detector is exported as an ONNX file that takes one image at a time."),
                    tr("Choose ONNX, and leave the batch size open."), Error::Kind::Unsupported);
    }
    return exportDetector(m_network, m_card.threshold, request.path, job);
}

std::unique_ptr<ImageReader> Detector::imageReader() const {
    return std::make_unique<Reader>(*this);
}

} // namespace pupil

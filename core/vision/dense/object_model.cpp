#include "core/vision/dense/object_model.h"

#include "core/annotations/boxes.h"
#include "core/annotations/masks.h"
#include "core/distributed/packing.h"
#include "core/jobs/prefetcher.h"
#include "core/task/data_source.h"
#include "core/task/image_reader.h"
#include "core/task/image_task.h"
#include "core/task/scoring.h"
#include "core/vision/dense/object_files.h"
#include "core/vision/dense/windows.h"
#include "core/vision/export/image_input.h"
#include "core/vision/export/onnx_export.h"
#include "core/vision/seen.h"
#include "core/vision/unreadable.h"

namespace pupil {
namespace {

/// One image ahead: a large one takes much memory, and far longer to search than to decode.
Prefetcher<Image> decoderOf(const QStringList& files, const ObjectFinder& finder) {
    return {{.end = files.size(), .threads = 1, .ahead = 1},
            [&](qint64 i) { return finder.decode(files[i]); }};
}

Error nothingToFind(const Dataset& dataset) {
    const bool knowsSome = std::ranges::any_of(dataset.items, &Item::isLearnt);
    return Error(knowsSome ? tr("Apart from those that the model has learnt from, none of these images has "
                                "anything to find.")
                           : tr("None of these images has anything to find."),
                 tr("Evaluate it on other annotated images, or choose another split (--only)."),
                 Error::Kind::TooLittleData)
        .about(dataset.root);
}

/// A class that was renamed in a project still has its value in the files.
void nameByValues(Dataset& dataset, const ObjectModel::Description& model) {
    for (const Item& item : std::as_const(dataset.items)) {
        for (const Box& box : item.boxes) {
            QString& name = dataset.classes[box.label].name;
            const qsizetype known = model.values.indexOf(box.mask.value);
            name = known < 0 || model.classes.contains(name) ? name : model.classes[known];
        }
    }
}

QJsonObject areasOf(const QJsonArray& masks, const QStringList& classes) {
    QJsonObject areas;
    for (const QString& name : classes) {
        areas[name] = 0;
    }
    for (const QJsonValue mask : masks) {
        areas[mask["class"].toString()] = mask["area"];
    }
    return areas;
}

} // namespace

class ObjectModel::Reader : public ImageReader {
public:
    explicit Reader(const ObjectModel& model)
        : m_description(model.description()), m_model(model.atThreshold(m_description.threshold)),
          m_finder(model.finder()) {}

    [[nodiscard]] QStringList classes() const override { return m_description.classes; }
    [[nodiscard]] Exposure exposure() const override { return m_description.exposure; }
    [[nodiscard]] std::function<Prediction()> take(const QString& file) const override {
        return [this, image = m_finder->decode(file)] { return answerFor(image); };
    }
    [[nodiscard]] Prediction read(const cv::Mat& pixels) const override {
        return answerFor(exposedImage(pixels, m_description.exposure));
    }

    [[nodiscard]] QStringList headers() const override { return countHeaders(m_description); }
    [[nodiscard]] QByteArray lineOf(const Prediction& answer, const QStringList& more) const override {
        return countLine(answer, m_description, more);
    }
    [[nodiscard]] QByteArray lineOf(const Unreadable& file, const QStringList& more) const override {
        return countLine({.path = file.path, .note = file.reason}, m_description, more);
    }

private:
    [[nodiscard]] Prediction answerFor(const Image& image) const {
        Job job;
        return m_model->counted(m_finder->find(image, job));
    }

    Description m_description;
    std::shared_ptr<const ObjectModel> m_model;
    std::unique_ptr<ObjectFinder> m_finder;
};

Prediction ObjectModel::counted(Prediction answer) const {
    const QList<Box> boxes = scoringAtLeast(answer.objects.value_or(QList<Box>()), description().threshold);
    answer.objects = boxes;
    answer.labels.clear();
    const QStringList classes = description().classes;
    for (qsizetype label = 0;
         const int count : countsOf(countsObjects() ? boxes : QList<Box>(), classes.size())) {
        answer.labels << QStringList(count > 0 ? 1 : 0, fill("%1 × %2", count, classes[label]));
        ++label;
    }
    for (const Box& box : countsObjects() ? QList<Box>() : boxes) {
        answer.labels << fill(
            "%1 %2", classes[box.label],
            percentText(static_cast<double>(areaOf(box.mask)) / areaOf(QRectF({}, answer.size))));
    }
    answer.labels << QStringList(boxes.isEmpty() ? 1 : 0, tr("no objects"));
    return answer;
}

Detections ObjectModel::detect(const QStringList& paths, double least, Job& job) const {
    Detections result;
    const QStringList files = imagesAt(paths, description().exposure.stack, result.unreadable, job);
    const std::unique_ptr<ObjectFinder> searcher = finder();
    Prefetcher<Image> images = decoderOf(files, *searcher);
    Error::Kind kind = Error::Kind::Missing;
    for (const QString& file : files) {
        job.report(tr("Finding objects"), images.position(), files.size());
        Image image;
        try {
            image = images.take();
        } catch (const Error& error) {
            kind = result.unreadable.isEmpty() ? error.kind() : kind;
            result.unreadable.append({.path = file, .reason = error.reason()});
            continue;
        }
        Prediction& answer = result.answers.emplace_back(searcher->find(image, job));
        answer.path = file;
        answer.objects.emplace(scoringAtLeast(answer.objects.value_or(QList<Box>()), least)).squeeze();
    }
    return result.answers.isEmpty() ? throw whyNoAnswers(paths, result.unreadable, kind) : result;
}

ObjectReview ObjectModel::review(const Dataset& dataset, std::optional<Split> split, Job& job) const {
    ObjectReview review{
        .dataset = dataset, .split = split, .classes = description().classes + dataset.classNames()};
    review.classes.removeDuplicates();
    if (dataset.annotated == AnnotationKind::Instances) {
        review.classes.removeIf(isBackground);
    }
    review.dataset.exposure = description().exposure;
    const auto counts = [split](const Item& item) {
        return item.isTruth() && (split ? item.split == *split : !item.isLearnt);
    };
    QStringList files;
    for (const BoxedExample& example : boxedExamples(dataset, review.classes, counts)) {
        files << example.file;
        review.images.append({.truth = example.boxes});
    }
    if (std::ranges::all_of(review.images, [](const BoxComparison& image) {
            return std::ranges::none_of(image.truth, [](const Box& box) { return box.label >= 0; });
        })) {
        throw nothingToFind(dataset);
    }
    const std::unique_ptr<ObjectFinder> searcher = finder();
    Prefetcher<Image> images = decoderOf(files, *searcher);
    for (int i = 0; i < dataset.items.size(); ++i) {
        if (counts(dataset.items[i])) {
            job.report(tr("Finding objects"), review.items.size(), files.size());
            BoxComparison& image = review.images[review.items.size()];
            image.found = searcher->find(images.take(), job).objects.value_or(QList<Box>());
            image.cluster = dataset.items[i].cluster;
            review.items << i;
        }
    }
    return review;
}

ObjectReview ObjectModel::review(DataSource& source, std::optional<Split> split) const {
    if (source.options().range || source.options().channels) {
        throw Error(tr("A model reads images with its own intensity range and channels."),
                    tr("Leave out --range and --channels."), Error::Kind::Mismatch);
    }
    const auto inModelsSpelling = [this](const ProjectData& data, Job& /*job*/) {
        DatasetRules rules = data.rules;
        rules.modelClasses = description().classes;
        rules.autoGroups = rules.autoGroups && description().provenance.splitRule.autoGroups;
        rules.groupPattern = rules.groupPattern.isEmpty() ? description().provenance.splitRule.groupPattern
                                                          : rules.groupPattern;
        return rules;
    };
    Dataset dataset = source.imagesFor({.annotated = task().annotated(),
                                        .stack = description().exposure.stack,
                                        .forFolder = inModelsSpelling});
    nameByValues(dataset, description());
    const Overlap overlap = restoreSplits(dataset, description().provenance, source.job());
    QStringList unknown;
    for (const ClassInfo& info : std::as_const(dataset.classes)) {
        unknown << QStringList(
            info.total() > 0 && !description().classes.contains(info.name) && !isBackground(info.name) ? 1
                                                                                                       : 0,
            info.name);
    }
    QStringList warnings =
        linesOf(dataset.unreadable) + dataset.labelWarnings + overlapWarnings(dataset, overlap);
    if (!unknown.isEmpty()) {
        warnings << fill(tr("Classes that the model does not know, and which count as missed: %1."),
                         quotedList(unknown));
    }
    source.warn(warnings);
    ObjectReview own = review(dataset, split, source.job());
    own.warnings = warnings;
    return own;
}

Evaluation ObjectModel::validate(const TrainingData& data, const QByteArray& known, Job& job) const {
    const Dataset& dataset = datasetOf(data);
    if (dataset.annotated != task().annotated()) {
        throw foreignModel();
    }
    Evaluation evaluation = judge(review(dataset, Split::Valid, job), job);
    unpack(known, evaluation.headline.loss);
    return evaluation;
}

Evaluation ObjectModel::evaluate(DataSource& source, std::optional<Split> only, Job& job) const {
    const ObjectReview own = review(source, only);
    Evaluation evaluation = judge(own, job);
    evaluation.details.json["warnings"] = QJsonArray::fromStringList(own.warnings);
    evaluation.details.json["metrics"] = QJsonObject{{"valid_loss", QJsonValue()}};
    return evaluation;
}

Summary ObjectModel::predict(const PredictRequest& request, Job& job) const {
    if (!request.folders.isEmpty()) {
        throw Error(tr("This model gives whole images no class to sort them by."),
                    tr("Save them with their boxes or masks (--annotated)."), Error::Kind::Unsupported);
    }
    const Detections found = detect(request.paths, description().threshold, job);
    Summary summary{.warnings = linesOf(found.unreadable)};
    QJsonArray answers;
    for (const Prediction& answer : found.answers) {
        Summary one = summaryOf(counted(answer), description().classes);
        if (!countsObjects()) {
            one.json.remove("counts");
            one.json["areas"] = areasOf(one.json.take("objects").toArray(), description().classes);
        }
        answers << one.json;
        summary.lines << one.lines;
        summary.warnings << QStringList(answer.note.isEmpty() ? 0 : 1, answer.path + ": " + answer.note);
    }
    summary.json = {{"predictions", answers},
                    {"threshold", description().threshold},
                    {"unreadable", jsonOf(found.unreadable)}};
    const qsizetype rows = writeObjectFiles(description(), givesMasks(), found, request, job);
    if (!request.csv.isEmpty()) {
        summary.json["rows"] = rows;
    }
    return summary;
}

std::shared_ptr<const ObjectReview> ObjectModel::reviewOn(const QString& path, Job& job) const {
    job.report(tr("Evaluating"));
    if (const QString run = description().provenance.run; path.isEmpty()) {
        return run.isEmpty() ? nullptr
                             : std::make_shared<ObjectReview>(
                                   review(datasetOf(*task().readData(run, job)), Split::Valid, job));
    }
    DataSource source({.path = path}, DataSource::Use::Read, job);
    return std::make_shared<ObjectReview>(review(source, std::nullopt));
}

Summary ObjectModel::exportTo(const ExportRequest& request, Job& job) const {
    if (request.format == ExportRequest::Format::Weights || request.batchSize.value_or(1) != 1) {
        throw Error(tr("A model that finds objects or areas is exported as an ONNX file that takes one image "
                       "at a time."),
                    tr("Give --onnx with no --batch-size."), Error::Kind::Unsupported);
    }
    if (request.isWhole() && givesMasks() && countsObjects()) {
        throw Error(tr("Pupil writes no whole graph for a model of instances."),
                    tr("Export a plain ONNX file. The Python that comes with it parts the objects."),
                    Error::Kind::Unsupported);
    }
    const std::shared_ptr<const ObjectModel> rounded = request.hasInt8Weights ? withInt8Weights() : nullptr;
    const ObjectModel& own = rounded ? *rounded : *this;
    return writeOnnx({.exact = *this,
                      .exported = own,
                      .run = description().provenance.run,
                      .classes = description().classes,
                      .make = [&] { return own.checkedOnnx(request, job); }},
                     request, job);
}

bool ObjectModel::exportsForImages(const ExportRequest& request) const {
    return request.isWhole() ? canBeWhole(description().exposure) && !(givesMasks() && countsObjects())
                             : request.format == ExportRequest::Format::Onnx && !request.batchSize;
}

bool ObjectModel::givesMasks() const {
    return isOfMasks(task().annotated());
}

std::unique_ptr<ImageReader> ObjectModel::imageReader() const {
    return std::make_unique<Reader>(*this);
}

} // namespace pupil

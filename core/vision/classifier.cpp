#include "core/vision/classifier.h"

#include "core/base/files.h"
#include "core/distributed/packing.h"
#include "core/imaging/channels.h"
#include "core/nn/int8_weights.h"
#include "core/runs/run_index.h"
#include "core/runs/run_record.h"
#include "core/task/data_source.h"
#include "core/task/image_reader.h"
#include "core/task/scoring.h"
#include "core/vectors/matrix.h"
#include "core/vision/export/image_input.h"
#include "core/vision/export/model_export.h"
#include "core/vision/file_pass.h"
#include "core/vision/image_model.h"
#include "core/vision/predictions.h"
#include "core/vision/review.h"
#include "core/vision/unreadable.h"
#include "core/vision/vision_task.h"

#include <QDir>
#include <QJsonArray>

#include <ranges>

namespace pupil {
namespace {

Prediction conclude(const Outputs& outputs, int row, const ModelCard& card, const cv::Mat& familiar) {
    Prediction answer;
    if (card.scale) {
        answer.labels << numberText(
            answer.value.emplace(card.scale->original(outputs.logits.at<float>(row))));
    } else {
        answer.probabilities =
            probabilitiesOf(card.tempered(rowOf(outputs.logits, row)), card.threshold.has_value());
        if (card.policy.isSet()) {
            answer.ruling = card.policy.rule(answer.probabilities);
        }
        for (const int label :
             answer.ruling ? QList{answer.best()} : answerOf(answer.probabilities, card.threshold)) {
            answer.labels << (answer.isUnsure() ? unsureLabel : card.classes[label]);
        }
    }
    answer.tile = outputs.tiles.value(row).value(answer.best());
    answer.note = outputs.notes.value(row);
    answer.unfamiliar =
        familiar.cols == outputs.vectors.cols &&
        std::ranges::max(rowOf(dots(outputs.vectors.row(row), familiar), 0)) < card.familiarity.floor;
    return answer;
}

/// Each different note of the answers, with the first file that it is about.
QStringList notesOf(const Predictions& predictions) {
    QSet<QString> seen{QString()};
    QStringList notes;
    for (const Prediction& answer : predictions.answers) {
        if (!seen.contains(answer.note)) {
            seen << answer.note;
            notes << fill(tr("In files such as \"%1\": %2"), answer.path, answer.note);
        }
    }
    return notes;
}

Outputs requireNumbers(const Outputs& outputs) {
    if (!cv::checkRange(outputs.logits)) {
        throw answersAreNoNumbers();
    }
    return outputs;
}

/// As ImageModel::input() makes the passes, but from planes of 0 to 1.
std::string passesIn(Graph& graph, const std::string& input, const Exposure& exposure) {
    if (exposure.passes() == 1) {
        return input;
    }
    const cv::Mat mix = mixOf(exposure);
    const int planes = exposure.planes();
    const cv::Mat_<float> weights = mix.colRange(0, planes).clone();
    const cv::Mat_<float> offsets = mix.col(planes) / 255;
    const std::string mixed =
        graph.add("Conv",
                  {input, graph.constant({mix.rows, planes, 1, 1}, {weights.begin(), weights.end()}),
                   graph.constant({mix.rows}, {offsets.begin(), offsets.end()})},
                  {{"kernel_shape", Graph::Numbers{1, 1}}});
    return graph.add("Reshape", {mixed, graph.wholes({-1, 3, graph.height, graph.width})});
}

} // namespace

Classifier::Classifier(const QByteArray& fileBytes, const QString& device)
    : m_model(ImageModel::fromBytes(fileBytes)), m_card(m_model->card()) {
    m_model->moveTo(device);
}

Classifier Classifier::open(const QString& path, const QString& device) try {
    Classifier classifier(readTensorFile(path), device);
    classifier.locate(path);
    return classifier;
} catch (const Error& error) {
    throw error.about(path);
}

const TaskDefinition& Classifier::task() const {
    return m_card.definition();
}

void Classifier::locate(const QString& path) {
    Provenance& provenance = m_card.provenance;
    provenance.run = runBehind(path, provenance.fingerprint);
    if (!provenance.run.isEmpty() && provenance.fingerprint.isEmpty()) {
        provenance.fingerprint = readRecord(provenance.run).fingerprint;
    }
}

void Classifier::save(const QString& path) const {
    writeTensors(path, {.tensors = m_model->network().state(), .metadata = toMetadata(m_card)});
}

void Classifier::adjust(const AnswerOptions& options) {
    Predictor::adjust({.minScore = options.minScore});
    *this = adjusted(options.temperature, options.threshold);
    m_looks = options.augments ? Looks::Augmented : Looks::One;
}

Classifier Classifier::adjusted(std::optional<double> temperature, std::optional<double> threshold) const {
    if (m_card.scale && (temperature || threshold)) {
        throw Error(tr("This model predicts a number, so it has no temperature and no threshold."),
                    tr("Leave them out."), Error::Kind::Unsupported);
    }
    if (threshold && !m_card.threshold) {
        throw Error(tr("This model gives each image one label, so it has no threshold."),
                    tr("Leave the threshold out."), Error::Kind::Unsupported);
    }
    if (m_card.policy.hasGoal() && temperature.value_or(m_card.temperature) != m_card.temperature) {
        throw Error(tr("Another temperature would move the threshold that meets this model's goal."),
                    tr("Remove the goal, set the temperature, and set the goal again."),
                    Error::Kind::Mismatch);
    }
    requireWithin(tr("threshold"), threshold, 0, 1);
    requireWithin(tr("temperature"), temperature, 1 / temperatureLimit, temperatureLimit);
    Classifier copy = *this;
    copy.m_card.temperature = temperature.value_or(m_card.temperature);
    if (threshold) {
        copy.m_card.chooseThreshold(*threshold);
    }
    return copy;
}

Classifier Classifier::withLimitShift(double shift) const {
    if (!m_card.definition().soughtClass()) {
        throw Error(tr("This model has no limit to move."), tr("Set a goal for misses instead."),
                    Error::Kind::Unsupported);
    }
    requireWithin(tr("limit"), shift, -limitShiftLimit, limitShiftLimit);
    Classifier copy = *this;
    copy.m_card.limitShift = shift;
    copy.m_card.policy = {.unsureBelow = m_card.policy.unsureBelow}; // a goal is another way to set the limit
    return copy;
}

Classifier Classifier::withPolicy(const Policy& policy) const {
    if (policy.isSet() && !m_card.givesOneClass()) {
        throw Error(tr("Goals and \"unsure\" are for a model that gives each image one class."),
                    tr("A model of several labels has a threshold instead."), Error::Kind::Unsupported);
    }
    pupil::validate(policy, m_card.classes.size());
    Classifier copy = *this;
    copy.m_card.policy = policy;
    return copy;
}

QList<int> Classifier::watchedAmong(const QStringList& names) const {
    const QStringList& classes = m_card.classes;
    if (const std::optional<int> sought = m_card.definition().soughtClass(); sought && names.isEmpty()) {
        return {*sought};
    }
    QList<int> watched;
    for (const QString& name : QSet(names.begin(), names.end())) {
        if (watched.emplace_back(classes.indexOf(name)) < 0) {
            throw Error(fill(tr("The model has no class \"%1\"."), name),
                        fill(tr("Choose from %1."), quotedList(classes)), Error::Kind::Missing);
        }
    }
    if (watched.isEmpty()) {
        throw Error(tr("It is not clear which classes must not be missed."),
                    fill(tr("Give --watch one or more of %1."), quotedList(classes)), Error::Kind::Ambiguous);
    }
    std::ranges::sort(watched);
    return watched;
}

Evaluation Classifier::validate(const TrainingData& data, const QByteArray& known, Job& job) const {
    const Dataset& dataset = datasetOf(data);
    if (examplesFor(dataset, m_card, Split::Valid).isEmpty()) {
        return {};
    }
    const Outputs outputs = infer(dataset, Split::Valid, job, outputsFrom(known));
    const Review review = reviewOf(outputs, dataset, m_card, Split::Valid, job);
    Evaluation evaluation = evaluationOf(review, job);
    m_card.definition().addMasks(evaluation, review, *this, job);
    evaluation.outputs = pack(outputs);
    return evaluation;
}

Evaluation Classifier::evaluate(DataSource& source, std::optional<Split> only, Job& job) const {
    const Review review = reviewOf(*this, source, only);
    Evaluation evaluation = evaluationOf(review, job);
    m_card.definition().addMasks(evaluation, review, *this, job);
    Dataset learnt = review.dataset;
    learnt.items.removeIf([&](const Item& item) { return only || !item.isLearnt; });
    addLearnt(evaluation, assess(infer(learnt, Split::Train, job, {}, m_looks), learnt, m_card, Split::Train),
              task().noun());
    evaluation.details.json["warnings"] = QJsonArray::fromStringList(review.warnings);
    return evaluation;
}

Summary Classifier::predict(const PredictRequest& request, Job& job) const {
    const Predictions predictions = predict(request.paths, job, m_looks);
    Summary summary{.warnings = linesOf(predictions.unreadable) + notesOf(predictions)};
    QJsonArray answers;
    for (const Prediction& answer : predictions.answers) {
        const Summary one = summaryOf(answer, m_card.classes);
        answers << one.json;
        summary.lines << one.lines;
    }
    summary.json = {{"predictions", answers}, {"unreadable", jsonOf(predictions.unreadable)}};
    if (!request.masks.isEmpty()) {
        m_card.definition().addMasks(summary, predictions, *this, request, job);
    }
    if (!request.csv.isEmpty()) {
        summary.json["rows"] = exportPredictions(predictions, m_card, request.csv, job);
    }
    if (!request.folders.isEmpty()) {
        summary.json["copies"] = sortPredictions(predictions, m_card, request.paths, request.folders, job);
    }
    return summary;
}

Summary Classifier::exportTo(const ExportRequest& request, Job& job) const {
    return exportClassifier(*this, request, job);
}

bool Classifier::exportsForImages(const ExportRequest& request) const {
    if (request.format == ExportRequest::Format::Weights) {
        return m_card.architecture().reading == Reading::Whole;
    }
    return request.isWhole() ? canBeWhole(m_card.framing.exposure)
                             : !request.batchSize || m_card.framing.tile == 0;
}

Predictions Classifier::predict(const QStringList& paths, Job& job, Looks looks) const {
    Predictions result;
    const cv::Mat familiar = m_card.familiarity.vectors();
    const QStringList images = imagesAt(paths, m_card.framing.exposure.stack, result.unreadable, job);
    Error::Kind kind = Error::Kind::Missing; // of the first that is unreadable
    inferFiles(images, *m_model, looks, job, tr("Predicting"),
               {.batch =
                    [&](const QStringList& files, const Outputs& outputs) {
                        requireNumbers(outputs);
                        for (int row = 0; row < files.size(); ++row) {
                            result.answers.emplace_back(conclude(outputs, row, m_card, familiar)).path =
                                files[row];
                        }
                    },
                .unreadable =
                    [&](const Error& error) {
                        kind = result.unreadable.isEmpty() ? error.kind() : kind;
                        result.unreadable.append({.path = error.file(), .reason = error.reason()});
                    }});
    if (result.answers.isEmpty()) {
        throw whyNoAnswers(paths, result.unreadable, kind);
    }
    return result;
}

Outputs Classifier::infer(const Dataset& dataset, std::optional<Split> only, Job& job, const Outputs& known,
                          Looks looks) const {
    std::ignore = assess({}, dataset, m_card, only); // refuses labels that do not fit before the long part
    Outputs more;
    QStringList files;
    for (const Example& example : examplesFor(dataset, m_card, only)) {
        if (!known.rows.contains(example.hash)) {
            more.rows[example.hash] = static_cast<int>(files.size());
            files << example.file;
        }
    }
    inferFiles(files, *m_model, looks, job, tr("Checking the model"),
               {.batch = [&](const QStringList& /*files*/,
                             const Outputs& outputs) { more.append(requireNumbers(outputs)); },
                .unreadable = [](const Error& error) { throw error; }});
    return known.joined(more);
}

Classifier::Reader::Reader(const Classifier& classifier)
    : m_model(classifier.m_model), m_card(classifier.m_card), m_familiar(m_card.familiarity.vectors()),
      m_inference(std::make_shared<Inference>(*m_model)) {}

Classifier::Answer Classifier::Reader::read(const Views& views) const {
    const Outputs outputs = requireNumbers(m_inference->outputs(std::vector{views}));
    return {.prediction = conclude(outputs, 0, m_card, m_familiar),
            .vector = outputs.vectors,
            .tiles = outputs.tiles.value(0)};
}

bool Classifier::givesMasks() const {
    return m_card.definition().soughtClass().has_value();
}

cv::Mat Classifier::heatOf(const cv::Mat& view, std::optional<int> label) const {
    return Inference(*m_model).heatOf(view, label);
}

Classifier Classifier::withInt8Weights() const {
    Classifier copy = *this;
    copy.m_model = ImageModel::fromBytes(m_model->toBytes());
    for (const Stage& stage : copy.m_model->network().stages() | std::views::reverse | std::views::drop(1)) {
        roundToInt8(*stage.layer);
    }
    return copy;
}

Graph Classifier::graph(const std::string& input, Graph graph) const {
    graph.width = m_card.framing.size;
    graph.height = m_card.framing.rows();
    const auto perChannel = [&](const std::array<double, 3>& values) {
        return graph.constant({1, 3, 1, 1}, {values.begin(), values.end()});
    };
    const std::string centred = graph.add(
        "Sub", {passesIn(graph, input, m_card.framing.exposure), perChannel(m_card.normalisation.mean)});
    std::string logits = m_model->network().describe(
        graph, graph.add("Div", {centred, perChannel(m_card.normalisation.deviation)}));
    if (m_card.framing.tile > 0) {
        logits = graph.add("ReduceMax", {logits}, {{"axes", Graph::Numbers{0}}});
    }
    if (m_card.limitShift != 0) {
        std::vector<float> shifts(m_card.classes.size());
        shifts.at(m_card.definition().soughtClass().value_or(0)) = static_cast<float>(m_card.limitShift);
        logits = graph.add("Sub", {logits, graph.constant({1, m_card.classes.size()}, shifts)});
    }
    const auto number = [&](double value) { return graph.constant({1}, {static_cast<float>(value)}); };
    if (const auto& scale = m_card.scale) {
        graph.add("Add", {graph.add("Mul", {logits, number(scale->deviation)}), number(scale->centre)});
    } else {
        graph.add(m_card.threshold ? "Sigmoid" : "Softmax",
                  {graph.add("Div", {logits, number(m_card.temperature)})});
    }
    return graph;
}

QByteArray Classifier::weightBytes(const QJsonObject& metadata) const {
    TensorMap tensors = m_model->network().state();
    for (const std::string& name : m_model->network().outputNames()) {
        tensors[name] = tensors[name].detach() / m_card.temperature;
    }
    return serialiseTensors({.tensors = tensors, .metadata = metadata});
}

} // namespace pupil

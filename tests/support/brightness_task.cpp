#include "tests/support/brightness_task.h"

#include "core/imaging/decode.h"
#include "core/nn/weights.h"
#include "core/task/batches.h"
#include "core/task/data_source.h"
#include "core/task/image_task.h"
#include "core/task/model_file.h"
#include "core/task/predictor.h"
#include "core/task/registry.h"
#include "core/task/trainer.h"

namespace pupil::test {
namespace {

constexpr const char* taskKey = "brightness";
constexpr Measure meanError{
    .key = "mean_error", .title = "Mean error", .better = Measure::Better::Lower, .isShare = false};

struct BrightnessSettings {
    double power = 1;

    QList<Setting> declare() {
        return {setting("power", power, "Raises the brightness to this", {"power", 0.1, 10})};
    }
};

/// All of a model.
struct Line {
    LayerPointer layer = linear(1, 1, true, 0);
    double power = 1;

    [[nodiscard]] QJsonObject metadata() const { return metadataFor(taskKey, {{"power", power}}); }

    [[nodiscard]] float inputOf(const QString& file) const {
        return static_cast<float>(std::pow(cv::mean(decodeImage(file).pixels)[0] / 255, power) - 0.5);
    }

    [[nodiscard]] double answerFor(const QString& file) const {
        const at::NoGradGuard noGradients;
        return layer->forward(at::full({1, 1}, inputOf(file)), {}).item<double>();
    }

    [[nodiscard]] Evaluation measure(const Dataset& dataset, Split split) const {
        Evaluation result{.headline = {.measure = meanError}, .source = dataset.root};
        for (const Item& item : dataset.items) {
            if (item.isUsed() && item.split == split && item.number) {
                const double answer = answerFor(dataset.fileOf(item));
                result.worstFirst.append({.name = item.name(),
                                          .image = dataset.fileOf(item),
                                          .truth = toText(*item.number),
                                          .answer = toText(answer),
                                          .loss = std::abs(answer - *item.number),
                                          .json = {{"path", item.name()}}});
            }
        }
        std::ranges::sort(result.worstFirst, std::greater(), &Evaluation::Item::loss);
        result.headline.count = static_cast<int>(result.worstFirst.size());
        for (const Evaluation::Item& item : std::as_const(result.worstFirst)) {
            result.headline.score += item.loss / result.headline.count;
            result.headline.loss += item.loss * item.loss / result.headline.count;
        }
        result.sections = {{.title = "The <line>", .headers = {"Power"}, .rows = {{toText(power)}}}};
        return result;
    }
};

class BrightnessModel : public Predictor {
public:
    explicit BrightnessModel(const TensorFile& file)
        : m_line{.power = descriptionIn(file.metadata).json["power"].toDouble()} {
        copyWeights(file.tensors, stateOf(*m_line.layer), "line");
    }

    [[nodiscard]] const TaskDefinition& task() const override { return taskNamed(taskKey); }
    void save(const QString& path) const override {
        writeTensors(path, {.tensors = stateOf(*m_line.layer), .metadata = m_line.metadata()});
    }

    [[nodiscard]] Evaluation validate(const TrainingData& data, const QByteArray& /*known*/,
                                      Job& /*job*/) const override {
        return m_line.measure(datasetOf(data), Split::Valid);
    }

    [[nodiscard]] Evaluation evaluate(DataSource& source, std::optional<Split> only,
                                      Job& /*job*/) const override {
        return m_line.measure(source.imagesFor({.isNumeric = true}), only.value_or(Split::Valid));
    }

    [[nodiscard]] Summary predict(const PredictRequest& request, Job& /*job*/) const override {
        QJsonArray answers;
        QStringList lines;
        for (const QString& path : request.paths) {
            answers << m_line.answerFor(path);
            lines << fill("%1 is %2 bright", QFileInfo(path).fileName(),
                          QString::number(answers.last().toDouble(), 'f', 1));
        }
        return {.json = {{"predictions", answers}}, .lines = lines};
    }

private:
    Line m_line;
};

class BrightnessTrainer : public Trainer {
public:
    BrightnessTrainer(const Plan& planned, Job& job, const EventSink& events)
        : Trainer(planned, job, events), m_line{.power = planned.settings.part<BrightnessSettings>().power} {
        randomiseAll(*m_line.layer, planned.settings.training.seed);
        const Dataset& dataset = datasetOf(*planned.data);
        for (const Item& item : dataset.items) {
            if (item.isUsed() && item.split == Split::Train) {
                m_pairs.push_back(at::tensor(
                    {m_line.inputOf(dataset.fileOf(item)), static_cast<float>(item.number.value_or(0))}));
            }
        }
    }

    [[nodiscard]] TensorMap weights() const override { return stateOf(*m_line.layer); }
    [[nodiscard]] QJsonObject metadata() const override { return m_line.metadata(); }
    [[nodiscard]] Measure measure() const override { return meanError; }
    [[nodiscard]] double guessingLoss() const override { return 0; }

protected:
    StepResult learn(const StepSettings& next) override {
        const std::vector<int> members =
            m_order.members(settings().training.seed, next.step, stepsPerEpoch());
        const at::Tensor batch = at::stack(m_pairs).index_select(0, at::tensor(members));
        const auto count = static_cast<int>(members.size());
        const double loss = m_stepper.step(next, count, [&](const Rows& rows) {
            const auto columns = batch.narrow(0, rows.first, rows.count).split(1, 1);
            return (m_line.layer->forward(columns[0], passFor(next.step, rows)) - columns[1]).square().sum() /
                   count;
        });
        return {.loss = loss, .samples = count};
    }

    Metrics check(Job& /*job*/) override {
        return m_line.measure(datasetOf(*plan().data), Split::Valid).headline;
    }
    void setWeights(const TensorMap& tensors) override { copyWeights(tensors, weights(), "line"); }

private:
    Line m_line;
    Stepper& m_stepper = addStepper(*m_line.layer);
    std::vector<at::Tensor> m_pairs;
    BatchOrder m_order{plan().data->counts().count(Split::Train)};
};

class BrightnessTask : public ImageTask {
public:
    BrightnessTask()
        : ImageTask({.key = taskKey,
                     .title = "reading brightness",
                     .learnsFrom = {AnnotationKind::Number},
                     .settings = infoOn<BrightnessSettings>(),
                     .ignoredSettings = {"weights", "continues", "precision"},
                     .measures = {meanError},
                     .crossValidates = true}) {}

    [[nodiscard]] DataOutline outline(const TrainingData& data, const Settings& settings,
                                      Job& job) const override {
        DataOutline seen = ImageTask::outline(data, settings, job);
        seen.measure = meanError;
        return seen;
    }

    [[nodiscard]] Recipe recipe(const Settings& settings, const DataFacts& facts) const override {
        return recipeOf(
            {.batching = {4, 4, 8}, .efforts = {{{50, 1, 50}, {120, 1, 50}, {200, 1, 99}}}, .rate = 0.1},
            settings.training, facts.trainingCount, 1);
    }

    [[nodiscard]] std::unique_ptr<Trainer> makeTrainer(const Plan& plan, Job& job,
                                                       const EventSink& sink) const override {
        return std::make_unique<BrightnessTrainer>(plan, job, sink);
    }

    [[nodiscard]] QStringList methods(const Plan& plan, FileNames /*names*/) const override {
        return {fill("A line was fitted in %1 steps.", plan.recipe.totalSteps())};
    }

    [[nodiscard]] std::unique_ptr<Predictor> openModel(const QByteArray& fileBytes,
                                                       const QString& /*device*/) const override {
        return std::make_unique<BrightnessModel>(parseTensors(fileBytes));
    }
};

} // namespace

void registerBrightnessTask() {
    registerTask(std::make_unique<BrightnessTask>());
}

} // namespace pupil::test
